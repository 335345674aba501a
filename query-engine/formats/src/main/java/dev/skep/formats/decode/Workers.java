package dev.skep.formats.decode;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Works on a few batches at once, and finishes them in order on the caller's thread. */
final class Workers implements AutoCloseable {
  /** What is left to do in order. */
  interface Step {
    void run() throws IOException;
  }

  final int batchBytes;

  /** Arrays of {@link #batchBytes} that are free again. */
  final Queue<byte[]> spareBlocks = new ConcurrentLinkedQueue<>();

  private final int threads;
  private final ExecutorService pool;
  private final Deque<Future<Step>> pending = new ArrayDeque<>();

  Workers(Budget budget) {
    threads = budget.threads();
    batchBytes = budget.batchBytes();
    pool =
        Executors.newFixedThreadPool(
            threads,
            work -> {
              Thread thread = new Thread(work, "skep-decode");
              thread.setDaemon(true);
              return thread;
            });
  }

  void makeRoom() throws IOException {
    while (pending.size() > threads || (!pending.isEmpty() && pending.peek().isDone())) {
      finishOldest();
    }
  }

  void submit(Callable<Step> work) {
    pending.add(pool.submit(work));
  }

  /** Runs a step once the batches so far are finished. */
  void then(Step step) {
    pending.add(CompletableFuture.completedFuture(step));
  }

  void finishAll() throws IOException {
    while (!pending.isEmpty()) {
      finishOldest();
    }
  }

  private void finishOldest() throws IOException {
    try {
      pending.remove().get().run();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw new IOException(e.getCause());
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
