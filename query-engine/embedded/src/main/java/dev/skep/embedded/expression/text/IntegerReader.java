package dev.skep.embedded.expression.text;

import dev.skep.formats.bytes.EightBytes;
import dev.skep.formats.vector.ColumnBuffer;
import dev.skep.formats.vector.TextReader;

/** Drops a fraction, and takes no exponent. */
final class IntegerReader implements TextReader {
  private static final long ZEROS = EightBytes.ONES * '0';

  private final long largest;
  private final boolean padded;
  private final NumberShape shape = new NumberShape();

  IntegerReader(int bits, boolean padded) {
    this.largest = -1L >>> (Long.SIZE + 1 - bits);
    this.padded = padded;
  }

  @Override
  public void read(byte[] bytes, int from, int to, ColumnBuffer result) {
    int length = to - from;
    long plain = -1;
    if (length > 0 && length <= Long.BYTES) {
      plain = digits(bytes, from, length);
    } else if (length > 0 && length <= 2 * Long.BYTES) {
      long high = digits(bytes, from, length - Long.BYTES);
      long low = digits(bytes, to - Long.BYTES, Long.BYTES);
      plain = (high | low) < 0 ? -1 : high * 100_000_000 + low;
    }
    if (plain >= 0 && plain <= largest) {
      result.addLong(plain);
    } else {
      readAny(bytes, from, to, result);
    }
  }

  /** One to eight digits at once, adding up neighbours three times; or -1 for other bytes. */
  private static long digits(byte[] bytes, int from, int length) {
    long word = (EightBytes.of(bytes, from, length) ^ ZEROS) << (Long.SIZE - length * Byte.SIZE);
    if ((((word + EightBytes.ONES * (0x80 - 10)) | word) & EightBytes.HIGH_BITS) != 0) {
      return -1;
    }
    word = (word * 10 + (word >>> 8)) & 0x00FF00FF00FF00FFL;
    word = (word * 100 + (word >>> 16)) & 0x0000FFFF0000FFFFL;
    return (word * 10_000 + (word >>> 32)) & 0xFFFFFFFFL;
  }

  private void readAny(byte[] bytes, int from, int to, ColumnBuffer result) {
    boolean valid = padded ? shape.scanPadded(bytes, from, to) : shape.scan(bytes, from, to);
    valid &= !shape.hasExponent;
    // Counted downwards, since the least integer has no opposite.
    long least = shape.negative ? -largest - 1 : -largest;
    long negated = 0;
    for (int i = 0; valid && i < shape.wholeDigits; i++) {
      int digit = bytes[shape.wholeStart + i] - '0';
      valid = negated >= Long.MIN_VALUE / 10 && negated * 10 >= least + digit;
      negated = negated * 10 - digit;
    }
    if (valid) {
      result.addLong(shape.negative ? negated : -negated);
    } else {
      result.addNull();
    }
  }
}
