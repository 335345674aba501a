package dev.skep.guard;

import dev.skep.place.Place;
import dev.skep.place.Targets;
import dev.skep.store.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Decides whether an engine or task may change something outside the warehouse's own tables. An
 * objection is the end of a sentence that starts with the target's name. Thread-safe.
 *
 * @param isDefaults whether a place belongs to the default settings, when these are others
 */
public record WriteGuard(
    Path project,
    ProtectedPaths protectedPaths,
    Supplier<Store> store,
    Predicate<Place> isDefaults,
    OutsideInputs inputs) {
  private static final String DEFAULTS =
      "is also used under the default settings, and a run under other settings must leave it alone."
          + " Take its name from a parameter or a connection, and give that another value in the other settings";

  /** Checks a table's folder, given as an absolute path or a URI. It may lie in the warehouse. */
  public Optional<String> objectionToLocation(String location) {
    if (!location.startsWith("/")) {
      Place place = Targets.location(project, location);
      return remoteWarehouse().filter(root -> isWithin(root, place)).isPresent()
          ? Optional.of("holds the warehouse")
          : objectionOutside(place, true);
    }
    Path path = Path.of(location);
    Optional<String> objection = protectedPaths.objection(path);
    return objection.isPresent() || inWarehouse(path).isPresent()
        ? objection
        : objectionOutside(Targets.location(project, location), Files.isDirectory(path));
  }

  /** Allows a database's own file, because an export to one of its tables asks about that file. */
  private Optional<String> objectionOutside(Place place, boolean folder) {
    return defaultsClaim(place, folder)
        .or(() -> database(file -> file.folders().contains(place.id()), "holds"));
  }

  /** Checks files that belong to no table, and so must stay out of the warehouse. */
  public Optional<String> objectionToFiles(String location) {
    Optional<String> objection = objectionToLocation(location);
    return objection.isEmpty() && inWarehouse(location).isPresent()
        ? Optional.of("is in the warehouse, which only tables write")
        : objection;
  }

  /** Checks a file that would be moved away. */
  public Optional<String> objectionToMoving(String location) {
    return objectionToFiles(location).or(() -> objection(Targets.location(project, location)));
  }

  /** Checks that a replaced place is no database file, and not used by the default settings. */
  public Optional<String> objection(Place place) {
    return database(file -> file.id().equals(place.id()), "is")
        .or(() -> defaultsClaim(place, false));
  }

  private Optional<String> defaultsClaim(Place place, boolean folder) {
    boolean used =
        isDefaults.test(place)
            || inputs.defaultReads().stream()
                .map(OutsideInputs.Read::files)
                .anyMatch(files -> files.matches(place) || (folder && files.reachesInto(place)));
    return used ? Optional.of(DEFAULTS) : Optional.empty();
  }

  private Optional<String> database(Predicate<Place> test, String verb) {
    return inputs.databases().stream()
        .filter(test)
        .findFirst()
        .map(file -> verb + " the database of the connection " + file.name());
  }

  /** Checks that no pipeline reads the foreign files that Skep would remove from a folder. */
  public Optional<String> objectionToDisplacing(List<String> files) {
    List<OutsideInputs.Read> reads = files.isEmpty() ? List.of() : inputs.reads();
    for (String location : files) {
      Place file = Targets.location(project, location);
      for (OutsideInputs.Read read : reads) {
        if (read.files().matches(file)) {
          return Optional.of("holds " + location + ", which " + read.task() + " reads");
        }
      }
    }
    return Optional.empty();
  }

  /** An absolute path or a URI, relative to the warehouse, if it lies inside. */
  public Optional<Path> inWarehouse(String location) {
    if (location.startsWith("/")) {
      return inWarehouse(Path.of(location));
    }
    Place place = Targets.location(project, location);
    return remoteWarehouse()
        .filter(root -> isWithin(place, root))
        .map(root -> Path.of(root.path()).relativize(Path.of(place.path())));
  }

  private Optional<Place> remoteWarehouse() {
    return protectedPaths.remoteWarehouse().map(uri -> Targets.location(project, uri));
  }

  private static boolean isWithin(Place place, Place folder) {
    return place.id().equals(folder.id()) || place.folders().contains(folder.id());
  }

  /** The path relative to the warehouse, if it lies inside and the project does not. */
  private Optional<Path> inWarehouse(Path path) {
    return protectedPaths
        .inWarehouse(path)
        .filter(inside -> !protectedPaths.isProjectInWarehouse());
  }

  /** Records a target, so that runs under other settings leave it alone. */
  public void record(Place place) {
    new TargetLog(store.get()).add(place, List.of());
  }

  /** Records a folder as a target, with a fingerprint of each file that Skep wrote into it. */
  public void recordFolder(String location, List<String> files) {
    new TargetLog(store.get()).add(Targets.location(project, location), files);
  }

  /** The fingerprints from the last {@link #recordFolder} of a folder. */
  public List<String> filesWrittenTo(String location) {
    return new TargetLog(store.get()).files(Targets.location(project, location));
  }
}
