package dev.skep.monitoring;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The value for the latest key, computed once. Safe for many threads. */
public final class Cached<T> {
  private @Nullable Object key;
  private @Nullable T value;

  public synchronized T get(Object current, Supplier<T> compute) {
    if (value == null || !current.equals(key)) {
      value = compute.get();
      key = current;
    }
    return value;
  }
}
