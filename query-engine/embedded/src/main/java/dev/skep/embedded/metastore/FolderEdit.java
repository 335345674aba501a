package dev.skep.embedded.metastore;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** A transaction's net change to the files of one folder. */
final class FolderEdit {
  /** The folder in which the commit may make its hidden folder. */
  final String areaParent;

  /** Whether the transaction writes here, even if it adds and removes no file. */
  boolean touched;

  /** Whether every committed file is removed, or only those named in {@link #removed}. */
  boolean cleared;

  final Set<String> removed = new HashSet<>();

  /** Files of earlier commits that come back, or come from another folder. */
  final List<PartitionFile> carried = new ArrayList<>();

  OptionalLong carriedRows = OptionalLong.of(0);

  /** The version that the carried files had. */
  Optional<String> carriedVersion = Optional.empty();

  final List<PartitionFile> written = new ArrayList<>();
  Optional<String> pruneUpTo = Optional.empty();

  FolderEdit(String areaParent) {
    this.areaParent = areaParent;
  }

  boolean keeps(String name) {
    return !cleared && !removed.contains(name);
  }

  void clear() {
    carry(List.of(), OptionalLong.of(0), Optional.empty());
  }

  /** Leaves the folder with only these files. */
  void carry(List<PartitionFile> files, OptionalLong rows, Optional<String> version) {
    touched = true;
    cleared = true;
    written.clear();
    carried.clear();
    carried.addAll(files);
    carriedRows = rows;
    carriedVersion = version;
    pruneUpTo = Optional.empty();
  }

  void remove(Set<String> names) {
    touched = true;
    Set<String> committed = new HashSet<>(names);
    written.forEach(file -> committed.remove(file.name()));
    removed.addAll(committed);
    written.removeIf(file -> names.contains(file.name()));
    if (carried.removeIf(file -> names.contains(file.name()))) {
      carriedRows = OptionalLong.empty();
    }
  }

  void add(List<PartitionFile> files) {
    touched = true;
    written.addAll(files);
    pruneUpTo = Optional.empty();
  }
}
