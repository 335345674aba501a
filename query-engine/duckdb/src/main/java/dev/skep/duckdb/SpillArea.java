package dev.skep.duckdb;

import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where DuckDB instances write what does not fit their memory. An instance cannot change its folder
 * once it has spilled, so it only serves sessions of the area that it started in.
 */
public final class SpillArea implements AutoCloseable {
  /** For work that never spills. */
  static final SpillArea NONE = new SpillArea(() -> null);

  private final Supplier<? extends @Nullable Path> folders;
  volatile boolean closed;

  /** Each instance takes one of {@code folders}, and creates it when it first spills. */
  public SpillArea(Supplier<? extends @Nullable Path> folders) {
    this.folders = folders;
  }

  Path newPath() {
    return Objects.requireNonNull(folders.get(), "This work may not spill");
  }

  String newFolder() {
    Path folder = folders.get();
    return folder == null ? "" : folder.toAbsolutePath().toString();
  }

  /** Closes this area's idle instances now, and the others when they are given back. */
  @Override
  public void close() {
    closed = true;
    InstancePool.closeIdle(this);
  }
}
