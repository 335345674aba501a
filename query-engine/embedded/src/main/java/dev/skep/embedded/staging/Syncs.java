package dev.skep.embedded.staging;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.skep.work.Helpers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Syncs files in parallel, so that they share one write of the file system's journal. */
public final class Syncs {
  private static final int THREAD_COUNT = 32;
  private static final ThreadPoolExecutor THREADS =
      new ThreadPoolExecutor(
          THREAD_COUNT,
          THREAD_COUNT,
          10,
          SECONDS,
          new LinkedBlockingQueue<>(),
          Helpers.daemons("skep-sync"));

  static {
    THREADS.allowCoreThreadTimeOut(true);
  }

  private final List<CompletableFuture<?>> started = new ArrayList<>();

  public void start(Runnable sync) {
    started.add(CompletableFuture.runAsync(sync, THREADS));
  }

  boolean isEmpty() {
    return started.isEmpty();
  }

  /** Waits for all, and throws if any has failed. */
  public void await() {
    try {
      CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new)).join();
      started.clear();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
