package dev.skep.formats.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/** The texts that stand for NULL, with or without spaces around them. */
final class NullValues {
  private final List<String> texts;
  private final byte[][] encoded;

  NullValues(List<String> texts) {
    this.texts = texts;
    encoded = texts.stream().map(text -> text.strip().getBytes(UTF_8)).toArray(byte[][]::new);
  }

  boolean isEmpty() {
    return encoded.length == 0;
  }

  boolean contains(byte[] bytes, int from, int to) {
    if (encoded.length == 0) {
      return false;
    }
    int start = Padding.skip(bytes, from, to);
    int end = Padding.skipBack(bytes, start, to);
    for (byte[] text : encoded) {
      if (text.length == end - start && Arrays.equals(text, 0, text.length, bytes, start, end)) {
        return true;
      }
    }
    return false;
  }

  /** For a marker such as -999 in a source that has types. */
  boolean containsNumber(Object value) {
    return encoded.length > 0
        && (value instanceof Number || value instanceof Numeral)
        && texts.contains(Values.text(value));
  }
}
