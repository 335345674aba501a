package dev.skep.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Takes values in the form that their type's {@link Carrier} names. */
public interface Slot {
  void addNull();

  void addLong(long value);

  void addDouble(double value);

  /** Valid UTF-8. */
  void addText(byte[] bytes, int from, int to);

  default void addText(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    addText(bytes, 0, bytes.length);
  }
}
