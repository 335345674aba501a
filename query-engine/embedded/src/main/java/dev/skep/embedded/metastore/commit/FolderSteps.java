package dev.skep.embedded.metastore.commit;

import dev.skep.embedded.metastore.mapping.FileStamp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes and undoes one {@link FolderSwitch}. Other programs may have written in the folder, or in
 * its side folder, at any time since the commit was planned. Their files are never lost.
 */
record FolderSteps(FolderSwitch change, FileMover mover) {

  /**
   * The copies that come before the metastore is changed. {@code sources} has the added files by
   * name.
   */
  List<Runnable> preparation(Map<String, String> sources) {
    String target = change.detour() ? change.side() : change.folder();
    List<Runnable> steps = new ArrayList<>();
    if (change.detour()) {
      steps.add(() -> mover.createFolder(target));
      for (FileStamp file : change.kept()) {
        steps.add(() -> mover.copy(inFolder(file.name()), target + "/" + file.name()));
      }
    }
    for (FileStamp file : change.added()) {
      steps.add(
          () ->
              mover.copy(
                  Objects.requireNonNull(sources.get(file.name())), target + "/" + file.name()));
    }
    return steps;
  }

  void syncPrepared() {
    if (!change.added().isEmpty()) {
      mover.sync(change.detour() ? change.side() : change.folder());
    }
  }

  /** Moves the removed files aside, unless they have gone or another program has replaced them. */
  void removeOld() {
    if (!change.removed().isEmpty()) {
      setAside(change.removed(), FileStamp.of(mover.files(change.folder())));
    }
  }

  /**
   * Gives the folder the files of the side folder. {@code sources} may have local copies by name.
   */
  void copyBack(Map<String, String> sources) {
    List<FileStamp> side = FileStamp.of(mover.files(change.side()));
    List<FileStamp> present = FileStamp.of(mover.files(change.folder()));
    boolean overwritten = isOverwritten(side);
    Set<String> inSide = names(side);
    List<FileStamp> leaving = new ArrayList<>(change.removed());
    change.kept().stream()
        .filter(file -> overwritten || !inSide.contains(file.name()))
        .forEach(leaving::add);
    boolean superseded = isSuperseded(present, inSide);
    Set<String> staying = names(setAside(leaving, present));
    mover.createFolder(change.folder());
    for (FileStamp file : side) {
      if (!superseded && !staying.contains(file.name())) {
        mover.copy(
            sources.getOrDefault(file.name(), change.side() + "/" + file.name()),
            inFolder(file.name()));
      }
    }
    mover.sync(change.folder());
  }

  /** Whether another program has replaced the side folder's files with its own. */
  private boolean isOverwritten(List<FileStamp> side) {
    return !change.added().isEmpty() && Collections.disjoint(side, change.added());
  }

  /** Whether a writer that had looked up the folder before the switch has overwritten it since. */
  private boolean isSuperseded(List<FileStamp> present, Set<String> inSide) {
    Set<FileStamp> old = new HashSet<>(change.removed());
    old.addAll(change.kept());
    if (old.isEmpty()
        || present.stream().allMatch(file -> old.contains(file) || inSide.contains(file.name()))) {
      return false;
    }
    return Collections.disjoint(old, present) && mover.files(change.replaced()).isEmpty();
  }

  /** Returns the files that stay. */
  private List<FileStamp> setAside(List<FileStamp> leaving, List<FileStamp> present) {
    Set<FileStamp> wanted = new HashSet<>(leaving);
    List<FileStamp> staying = new ArrayList<>();
    for (FileStamp file : present) {
      if (wanted.contains(file)) {
        mover.move(inFolder(file.name()), change.replaced() + "/" + file.name());
      } else {
        staying.add(file);
      }
    }
    if (staying.size() < present.size()) {
      mover.sync(change.replaced());
      mover.sync(change.folder());
    }
    return staying;
  }

  /** The files that other programs have written where the commit made its rows visible. */
  List<FileStamp> othersFiles() {
    Set<FileStamp> planned = new HashSet<>(change.added());
    planned.addAll(change.removed());
    // A copy of a kept file may have another time.
    Set<List<Object>> kept =
        change.kept().stream()
            .map(file -> List.<Object>of(file.name(), file.bytes()))
            .collect(Collectors.toSet());
    return FileStamp.of(mover.files(change.detour() ? change.side() : change.folder())).stream()
        .filter(
            file ->
                !planned.contains(file)
                    && !kept.contains(List.<Object>of(file.name(), file.bytes())))
        .toList();
  }

  /**
   * Before the owner points at the folder again, brings over what others wrote in the side folder.
   *
   * @param created whether the commit created the owner, whose rows the folder's files are not
   */
  void rescue(List<FileStamp> others, boolean created, String commit) {
    if (created || isOverwritten(FileStamp.of(mover.files(change.side())))) {
      change.added().forEach(file -> mover.delete(change.side() + "/" + file.name()));
      copyBack(Map.of());
      return;
    }
    Set<String> present = names(FileStamp.of(mover.files(change.folder())));
    for (FileStamp file : others) {
      // Its own name may be that of an old file.
      String name = file.name().replaceFirst("(\\.[^/]*)?$", "_" + commit + "$1");
      if (!present.contains(name)) {
        mover.copy(change.side() + "/" + file.name(), inFolder(name));
      }
    }
  }

  /** Deletes the files that an undone commit put straight into the folder. */
  void takeBack() {
    if (!change.detour() && !change.added().isEmpty()) {
      change.added().forEach(file -> mover.delete(inFolder(file.name())));
      mover.sync(change.folder());
    }
  }

  private String inFolder(String name) {
    return change.folder() + "/" + name;
  }

  private static Set<String> names(List<FileStamp> files) {
    return files.stream().map(FileStamp::name).collect(Collectors.toSet());
  }
}
