package dev.skep.formats.decode;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Searches text eight bytes at a time. */
final class ByteSearch {
  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

  private final byte[] bytes;
  private final ByteBuffer words;

  ByteSearch(byte[] bytes) {
    this.bytes = bytes;
    words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  static boolean isLineEnd(byte b) {
    return b == '\n' || b == '\r';
  }

  /** The first of either byte, or {@code to}. */
  int either(byte one, byte other, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = words.getLong(at);
      long found = matches(word, one) | matches(word, other);
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < to && bytes[at] != one && bytes[at] != other) {
      at++;
    }
    return at;
  }

  /** The first such byte or line end, or {@code to}. */
  int orLineEnd(byte wanted, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = words.getLong(at);
      long found = matches(word, wanted) | matches(word, (byte) '\n') | matches(word, (byte) '\r');
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < to && bytes[at] != wanted && !isLineEnd(bytes[at])) {
      at++;
    }
    return at;
  }

  /** Where the line after the line end at {@code at} starts. */
  int afterLineEnd(int at, int to) {
    boolean pair = at + 1 < to && bytes[at] == '\r' && bytes[at + 1] == '\n';
    return Math.min(to, at + (pair ? 2 : 1));
  }

  /** Counts LF, CR LF and CR alone, each as one. */
  int countLineEnds(int from, int to) {
    int count = 0;
    int at = from;
    for (; at < to - Long.BYTES; at += Long.BYTES) {
      long word = words.getLong(at);
      long ends = matches(word, (byte) '\n');
      long returns = matches(word, (byte) '\r');
      if (returns != 0) {
        ends |= returns & ~matches(words.getLong(at + 1), (byte) '\n');
      }
      count += (int) (((ends >>> 7) * ONES) >>> 56);
    }
    for (; at < to; at++) {
      boolean alone = bytes[at] == '\r' && (at + 1 == to || bytes[at + 1] != '\n');
      count += bytes[at] == '\n' || alone ? 1 : 0;
    }
    return count;
  }

  /** The high bit of each byte of the word that equals {@code wanted}. */
  private static long matches(long word, byte wanted) {
    long difference = word ^ (ONES * (wanted & 0xFF));
    return ~(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
  }
}
