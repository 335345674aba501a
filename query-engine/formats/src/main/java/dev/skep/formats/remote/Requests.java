package dev.skep.formats.remote;

import dev.skep.work.Helpers;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

/** Runs work that mostly waits for a server, many items at once. */
public final class Requests {
  /** Enough to hide S3's latency, and far below what it allows for one prefix. */
  static final int WIDTH = 64;

  private Requests() {}

  /** As {@link Helpers#map}. */
  public static <T, R> List<R> map(List<T> items, Helpers.Work<T, R> work) throws IOException {
    return Helpers.map(items, WIDTH, work);
  }

  public static <T> void forEach(List<T> items, Consumer<T> work) {
    Uncheck.get(
        () ->
            map(
                items,
                item -> {
                  work.accept(item);
                  return true;
                }));
  }
}
