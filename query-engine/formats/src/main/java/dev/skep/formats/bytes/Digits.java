package dev.skep.formats.bytes;

import java.util.stream.LongStream;

/** Arithmetic on decimal digits that have been gathered into a long. */
public final class Digits {
  /** The most digits that always fit a long. */
  public static final int LONG_DIGITS = 18;

  /** The most digits that a double always keeps. */
  public static final int DOUBLE_DIGITS = 15;

  private static final int FLOAT_DIGITS = 7;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

  private Digits() {}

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
