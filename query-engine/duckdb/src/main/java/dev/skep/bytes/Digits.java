package dev.skep.bytes;

import java.util.stream.LongStream;

/** Arithmetic on decimal digits that have been gathered into a long. */
public final class Digits {
  /** The most digits that always fit a long. */
  public static final int LONG_DIGITS = 18;

  /** The most digits that a double always keeps. */
  public static final int DOUBLE_DIGITS = 15;

  /** The room that {@link #write} needs. */
  public static final int WRITTEN_BYTES = 32;

  private static final int FLOAT_DIGITS = 7;
  private static final long WORD_LIMIT = 100_000_000;
  private static final long ZEROS = EightBytes.ONES * '0';
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

  private Digits() {}

  /** The number that one to sixteen digits spell, or -1 for any other text. */
  public static long parse(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length <= 0 || length > 2 * Long.BYTES) {
      return -1;
    } else if (length <= Long.BYTES) {
      return parseWord(bytes, from, length);
    }
    long high = parseWord(bytes, from, length - Long.BYTES);
    long low = parseWord(bytes, to - Long.BYTES, Long.BYTES);
    return (high | low) < 0 ? -1 : high * 100_000_000 + low;
  }

  /** One to eight digits at once, adding up neighbours three times. */
  private static long parseWord(byte[] bytes, int from, int length) {
    long word = (EightBytes.of(bytes, from, length) ^ ZEROS) << (Long.SIZE - length * Byte.SIZE);
    if ((((word + EightBytes.ONES * (0x80 - 10)) | word) & EightBytes.HIGH_BITS) != 0) {
      return -1;
    }
    word = (word * 10 + (word >>> 8)) & 0x00FF00FF00FF00FFL;
    word = (word * 100 + (word >>> 16)) & 0x0000FFFF0000FFFFL;
    return (word * 10_000 + (word >>> 32)) & 0xFFFFFFFFL;
  }

  /**
   * Writes a number whose last {@code scale} digits follow the point, and returns where it ends. It
   * may overwrite all of {@link #WRITTEN_BYTES}.
   */
  public static int write(long unscaled, int scale, byte[] target, int offset) {
    int at = offset;
    if (unscaled < 0) {
      target[at++] = '-';
    }
    // The size of the least long is right only as an unsigned number.
    long size = Math.abs(unscaled);
    if (scale == 0) {
      return writeUnsigned(size, 1, target, at);
    }
    long whole = Math.abs(unscaled / POWERS[scale]);
    at = writeUnsigned(whole, 1, target, at);
    target[at] = '.';
    return writeUnsigned(size - whole * POWERS[scale], scale, target, at + 1);
  }

  private static int writeUnsigned(long number, int fewestDigits, byte[] target, int at) {
    if (number >= 0 && number < WORD_LIMIT && fewestDigits <= Long.BYTES) {
      return writeWord(number, fewestDigits, target, at);
    }
    long high = (number >>> 1) / (WORD_LIMIT / 2);
    int end = writeUnsigned(high, Math.max(1, fewestDigits - Long.BYTES), target, at);
    return writeWord(number - high * WORD_LIMIT, Long.BYTES, target, end);
  }

  /**
   * Up to eight digits at once, halving each group three times. A product stands for a division.
   */
  private static int writeWord(long number, int fewestDigits, byte[] target, int at) {
    long high = number / 10_000;
    long fours = high | (number - high * 10_000) << 32;
    long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
    long twos = hundreds | (fours - hundreds * 100) << 16;
    long tens = ((twos * 103) >>> 10) & 0x000F000F000F000FL;
    long digits = tens | (twos - tens * 10) << 8;
    int zeros = Math.min(EightBytes.first(digits), Long.BYTES - fewestDigits);
    EightBytes.put(target, at, (digits + ZEROS) >>> (zeros * Byte.SIZE));
    return at + Long.BYTES - zeros;
  }

  public static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }

  public static long powerOfTen(int exponent) {
    return POWERS[exponent];
  }

  /** The most digits that {@link #nearest} takes, for a float or a double. */
  public static int exactDigits(boolean single) {
    return single ? FLOAT_DIGITS : DOUBLE_DIGITS;
  }

  /** The float or double nearest to some digits, of which {@code scale} follow the point. */
  public static double nearest(boolean negative, long magnitude, int scale, boolean single) {
    // Both operands are exact, so the quotient is rounded once.
    long power = POWERS[scale];
    double size = single ? (float) magnitude / (float) power : (double) magnitude / (double) power;
    return negative ? -size : size;
  }
}
