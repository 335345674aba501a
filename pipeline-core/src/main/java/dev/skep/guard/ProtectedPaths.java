package dev.skep.guard;

import dev.skep.place.RealPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files and folders that no result may replace: the project's definitions and Skep's own. */
public final class ProtectedPaths {
  private static final String HIDDEN = ".skep";

  private final Path project;
  private final Path warehouse;

  /** Each protected path, with its name for messages. */
  private final Map<Path, String> paths = new LinkedHashMap<>();

  private Optional<String> remoteWarehouse = Optional.empty();

  public ProtectedPaths(Path project, Path warehouse) {
    this.project = project;
    this.warehouse = warehouse;
    for (String name : List.of(HIDDEN, "dags", "config", ".git")) {
      paths.put(project.resolve(name), "the project's " + name + "/");
    }
    paths.put(warehouse.resolve(HIDDEN), "the warehouse's own files");
  }

  /**
   * Protects a file or folder, unless it contains the project or the warehouse. Call it before
   * first use.
   */
  public ProtectedPaths with(Path path, String name) {
    if (!RealPaths.of(project).startsWith(RealPaths.of(path))
        && !RealPaths.of(warehouse).startsWith(RealPaths.of(path))) {
      paths.putIfAbsent(path, name);
    }
    return this;
  }

  /** Names the URI under which tables go. Call it before first use. */
  public void withRemoteWarehouse(String uri) {
    remoteWarehouse = Optional.of(uri);
  }

  Optional<String> remoteWarehouse() {
    return remoteWarehouse;
  }

  /** Protects a SQLite file and its journal files. */
  public ProtectedPaths withStore(Path file, String name) {
    for (String ending : List.of("", "-wal", "-shm", "-journal")) {
      with(Path.of(RealPaths.of(file) + ending), name);
    }
    return with(file, name);
  }

  /** Why a file or folder may not be replaced, as the end of a sentence about it. */
  Optional<String> objection(Path path) {
    Path target = RealPaths.of(path);
    if (RealPaths.of(project).startsWith(target) || RealPaths.of(warehouse).startsWith(target)) {
      return Optional.of("holds the project or its warehouse");
    }
    // Renaming over a link replaces the link, wherever it leads.
    Path entry = entry(path);
    for (Map.Entry<Path, String> kept : paths.entrySet()) {
      Path own = RealPaths.of(kept.getKey());
      if (target.startsWith(own) || entry.startsWith(own) || entry.equals(entry(kept.getKey()))) {
        return Optional.of("belongs to " + kept.getValue());
      } else if (own.startsWith(target)) {
        return Optional.of("holds " + kept.getValue());
      }
    }
    for (Path folder = target; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve(HIDDEN).resolve("commit.lock"))
          && !folder.equals(RealPaths.of(warehouse))
          && !RealPaths.of(project).startsWith(folder)
          && !RealPaths.of(warehouse).startsWith(folder)) {
        return Optional.of("belongs to another warehouse");
      }
    }
    return Optional.empty();
  }

  /** The path relative to the warehouse, if it lies inside. */
  Optional<Path> inWarehouse(Path path) {
    Path root = RealPaths.of(warehouse);
    return Optional.of(RealPaths.of(path))
        .filter(target -> target.startsWith(root))
        .map(root::relativize);
  }

  boolean isProjectInWarehouse() {
    return inWarehouse(project).isPresent();
  }

  private static Path entry(Path path) {
    Path parent = path.getParent();
    return parent == null ? path : RealPaths.of(parent).resolve(path.getFileName()).normalize();
  }
}
