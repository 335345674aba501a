package dev.skep.formats.reader;

import dev.skep.formats.value.ValueSink;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row of {@link dev.skep.formats.TypedRows} that waits for another thread to convert it. */
public interface HeldRow extends BoundSink.Fields {
  /** Rows whose source can leave the work of reading their values to that thread. */
  interface Source {
    void forEachHeld(Taker taker) throws IOException;
  }

  /** Takes one row at a time. */
  @FunctionalInterface
  interface Taker {
    void take(HeldRow row) throws IOException;
  }

  @Nullable Object[] values();

  /** Roughly what it takes on the heap, and as converted values. */
  long bytes();

  /** Holds a copy of the array. */
  static HeldRow of(@Nullable Object[] row) {
    @Nullable Object[] values = row.clone();
    return new HeldRow() {
      @Override
      public void feed(int position, ValueSink sink) {
        sink.value(values[position]);
      }

      @Override
      public @Nullable Object[] values() {
        return values;
      }

      @Override
      public long bytes() {
        long bytes = 0;
        for (Object value : values) {
          bytes += size(value);
        }
        return bytes;
      }
    };
  }

  private static long size(@Nullable Object value) {
    long object = 32;
    if (value == null || value instanceof Number) {
      return object;
    } else if (value instanceof String text) {
      return object + text.length();
    } else if (value instanceof byte[] bytes) {
      return object + bytes.length;
    } else if (value instanceof List<?> list) {
      return object + list.stream().mapToLong(HeldRow::size).sum();
    } else if (value instanceof Map<?, ?> map) {
      return object
          + map.entrySet().stream()
              .mapToLong(each -> size(each.getKey()) + size(each.getValue()))
              .sum();
    }
    return object;
  }
}
