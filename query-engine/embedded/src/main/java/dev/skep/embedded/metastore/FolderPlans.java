package dev.skep.embedded.metastore;

import dev.skep.embedded.files.Volume;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.commit.FolderSwitch;
import dev.skep.embedded.metastore.mapping.FileStamp;
import dev.skep.embedded.metastore.mapping.WriteMarks;
import dev.skep.embedded.staging.UniqueIds;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.formats.AcidPaths;
import dev.skep.formats.io.FileIo;
import dev.skep.hiveql.HiveQlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Plans what a commit does to each edited folder, from the files that the folder has now. */
final class FolderPlans {
  /** Beyond this, an append does not copy a remote partition's files in order to switch at once. */
  private static final long MOST_COPIED_BYTES = 256 << 20;

  /** A folder's files before and after the commit. */
  record Plan(
      FolderEdit edit, List<FileStamp> before, List<FileStamp> kept, List<FileStamp> added) {
    List<FileStamp> after() {
      return Stream.concat(kept.stream(), added.stream()).toList();
    }

    /** {@code old} is the object that had the folder. */
    OptionalLong rows(Optional<MetastoreObject> old) {
      OptionalLong earlier = OptionalLong.empty();
      if (edit.cleared) {
        earlier = edit.carriedRows;
      } else if (kept.isEmpty()) {
        earlier = OptionalLong.of(0);
      } else if (kept.size() == before.size() && old.isPresent()) {
        earlier = WriteMarks.rows(old.get(), before);
      }
      OptionalLong written =
          StoredFile.rowsOf(edit.written.stream().map(PartitionFile::file).toList());
      return earlier.isPresent() && written.isPresent()
          ? OptionalLong.of(earlier.getAsLong() + written.getAsLong())
          : OptionalLong.empty();
    }
  }

  private final TransactionScope scope;
  private final FolderListings listings;
  private final Map<String, FolderEdit> edits;
  private final Map<String, Plan> plans = new HashMap<>();
  private final Map<String, String> sources = new HashMap<>();
  private final Map<String, ObjectName> owners = new HashMap<>();
  private final Set<String> visible = new HashSet<>();

  FolderPlans(TransactionScope scope, FolderListings listings, Map<String, FolderEdit> edits) {
    this.scope = scope;
    this.listings = listings;
    this.edits = edits;
    List<String> touched =
        edits.entrySet().stream()
            .filter(each -> each.getValue().touched)
            .map(Map.Entry::getKey)
            .toList();
    FolderListings.list(scope.locations(), touched)
        .forEach(
            (folder, listing) ->
                plans.put(
                    folder, plan(folder, Objects.requireNonNull(edits.get(folder)), listing)));
  }

  private Plan plan(String folder, FolderEdit edit, FolderListings.Listing listing) {
    if (!listing.writeFolders().isEmpty() || AcidPaths.matches(folder)) {
      throw scope.error(
          HiveQlException.Code.UNSUPPORTED,
          "The folder %s can only be read: it %s.".formatted(folder, AcidPaths.OBJECTION));
    }
    Map<String, PartitionFile> incoming = new LinkedHashMap<>();
    Stream.concat(edit.carried.stream(), edit.written.stream())
        .forEach(file -> incoming.put(file.name(), file));
    List<FileStamp> kept = new ArrayList<>();
    for (Volume.Listed listed : listing.files()) {
      PartitionFile back = incoming.get(listed.name());
      // A file that is carried into the folder that still has it stays as it is.
      boolean stays =
          back != null
              && (UniqueIds.isUniqueName(listed.name()) || back.source().equals(listed.entry()));
      if (stays) {
        incoming.remove(listed.name());
      }
      if (stays || edit.keeps(listed.name())) {
        kept.add(FileStamp.of(listed));
      }
    }
    List<FileStamp> added = new ArrayList<>();
    incoming.forEach(
        (path, file) -> {
          String name = path.substring(path.lastIndexOf('/') + 1);
          name = UniqueIds.isUniqueName(name) ? name : UniqueIds.uniqueName(name);
          sources.put(name, file.source().location());
          added.add(new FileStamp(name, file.file().bytes(), 0));
        });
    return new Plan(edit, listing.stamps(), kept, added);
  }

  Optional<Plan> of(String folder) {
    return Optional.ofNullable(plans.get(folder));
  }

  /** Whether a folder that the commit changes has other files than the transaction saw. */
  boolean changedSinceSeen(String folder) {
    return of(folder)
        .flatMap(plan -> listings.seen(folder).filter(seen -> !seen.stamps().equals(plan.before())))
        .isPresent();
  }

  /** Notes that other engines may be reading a folder now. */
  void noteVisible(String folder) {
    visible.add(folder);
  }

  void noteOwner(String folder, ObjectName owner) {
    owners.put(folder, owner);
  }

  /** The locations of the added files, by name. */
  Map<String, String> sources() {
    return sources;
  }

  List<FolderSwitch> switches() {
    List<FolderSwitch> switches = new ArrayList<>();
    edits.forEach(
        (folder, edit) -> {
          Plan plan = plans.getOrDefault(folder, new Plan(edit, List.of(), List.of(), List.of()));
          List<FileStamp> removed = new ArrayList<>(plan.before());
          removed.removeAll(new HashSet<>(plan.kept()));
          Optional<ObjectName> owner = Optional.ofNullable(owners.get(folder));
          boolean detour =
              owner.isPresent() && (!removed.isEmpty() || appendsInSteps(folder, plan));
          String area = FolderSwitch.area(edit.areaParent, scope.staging().id(), switches.size());
          switches.add(
              new FolderSwitch(
                  folder,
                  area,
                  owner,
                  detour,
                  plan.kept(),
                  removed,
                  plan.added(),
                  edit.pruneUpTo.filter(top -> owner.isEmpty())));
        });
    return switches;
  }

  /** One file appears at once, and so do the files of a partition that is added after them. */
  private boolean appendsInSteps(String folder, Plan plan) {
    return plan.added().size() > 1
        && visible.contains(folder)
        && (scope.locations().volume(folder).can(FileIo.Ability.HARD_LINK, folder)
            || plan.kept().stream().mapToLong(FileStamp::bytes).sum() <= MOST_COPIED_BYTES);
  }
}
