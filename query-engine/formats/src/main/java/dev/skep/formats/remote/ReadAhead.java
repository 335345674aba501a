package dev.skep.formats.remote;

import dev.skep.work.Helpers;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Prepares the items that follow the one that was last asked for, so that a reader that goes
 * through them in order seldom waits for a server. A reader that stops early leaves the rest
 * unfetched.
 */
public final class ReadAhead<T> implements AutoCloseable {
  /** Work that fetches about so many bytes. */
  public record Item<T>(long bytes, Callable<T> work) {}

  private final List<Item<T>> items;
  private final long windowBytes;
  private final Consumer<T> discard;
  private final Map<Integer, CompletableFuture<T>> results = new HashMap<>();
  private int started;

  /** {@code discard} releases a result that was never taken. */
  public ReadAhead(List<Item<T>> items, long windowBytes, Consumer<T> discard) {
    this.items = items;
    this.windowBytes = windowBytes;
    this.discard = discard;
  }

  /** An item's result, which is the same for every call. */
  public T get(int index) throws IOException {
    return Helpers.await(claim(index, /* keep= */ true));
  }

  /** Hands over an item's result. A later call does the work again. */
  public T take(int index) throws IOException {
    return Helpers.await(claim(index, /* keep= */ false));
  }

  private synchronized CompletableFuture<T> claim(int index, boolean keep) {
    CompletableFuture<T> result = results.computeIfAbsent(index, this::start);
    if (!keep) {
      results.remove(index);
    }
    int end = Math.min(items.size(), index + Requests.WIDTH);
    long bytes = 0;
    int next = index + 1;
    for (; next < end && (bytes += items.get(next).bytes()) <= windowBytes; next++) {
      if (next >= started) {
        results.computeIfAbsent(next, this::start);
      }
    }
    started = Math.max(started, next);
    return result;
  }

  private CompletableFuture<T> start(int index) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Helpers.execute(
        () -> {
          try {
            result.complete(items.get(index).work().call());
          } catch (Throwable e) {
            result.completeExceptionally(e);
          }
        });
    return result;
  }

  /** Does not wait for running work, whose results are discarded as they come. */
  @Override
  public synchronized void close() {
    started = items.size();
    for (CompletableFuture<T> result : results.values()) {
      var unused = result.thenAccept(discard);
    }
    results.clear();
  }
}
