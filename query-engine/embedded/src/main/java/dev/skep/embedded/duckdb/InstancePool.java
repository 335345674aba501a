package dev.skep.embedded.duckdb;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An engine's DuckDB instances, kept between sessions, and the thread that watches them. */
public final class InstancePool implements AutoCloseable {
  static final long WATCH_MILLIS = 100;
  private static final int IDLE_INSTANCES = 8;

  private final Supplier<Path> spillFolders;
  private final Deque<DuckDbInstance> idle = new ArrayDeque<>();
  private final ScheduledThreadPoolExecutor watcher =
      new ScheduledThreadPoolExecutor(1, work -> daemon("skep-watcher", work));
  private boolean closed;

  /** Each instance takes one of {@code spillFolders}, a name that DuckDB creates if need be. */
  public InstancePool(Supplier<Path> spillFolders) {
    this.spillFolders = spillFolders;
    watcher.setRemoveOnCancelPolicy(true);
  }

  static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }

  DuckDbInstance take() throws SQLException {
    DuckDbInstance instance = takeIdle();
    return instance == null ? new DuckDbInstance(spillFolders.get()) : instance;
  }

  private synchronized @Nullable DuckDbInstance takeIdle() {
    return idle.pollFirst();
  }

  synchronized boolean hasIdle() {
    return !idle.isEmpty();
  }

  synchronized void giveBack(DuckDbInstance instance) {
    if (closed || idle.size() == IDLE_INSTANCES) {
      instance.close();
    } else {
      idle.addFirst(instance);
    }
  }

  ScheduledFuture<?> watch(Runnable look) {
    return watcher.scheduleWithFixedDelay(look, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public synchronized void close() {
    closed = true;
    watcher.shutdown();
    idle.forEach(DuckDbInstance::close);
    idle.clear();
  }
}
