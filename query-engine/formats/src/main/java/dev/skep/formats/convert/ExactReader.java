package dev.skep.formats.convert;

import dev.skep.bytes.Digits;
import dev.skep.duckdb.vector.ColumnBuffer;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Integers and decimals, which are rounded only if the column says so. */
final class ExactReader extends NumberReader {
  /** How many digits of a double are still right after some arithmetic. */
  private static final int SURE_DIGITS = 13;

  private final int scale;
  private final BigInteger min;
  private final BigInteger max;
  private final long maxLong;
  private final boolean wide;

  ExactReader(ColumnTarget target) {
    super(target);
    if (type instanceof DecimalType decimal) {
      scale = decimal.scale();
      max = BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE);
      min = max.negate();
    } else {
      scale = 0;
      max = BigInteger.valueOf(greatest(type));
      min = max.not();
    }
    wide = !ColumnBuffer.isNumber(type);
    maxLong = max.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
  }

  private static long greatest(HiveType integer) {
    if (integer == Primitive.TINYINT) {
      return Byte.MAX_VALUE;
    } else if (integer == Primitive.SMALLINT) {
      return Short.MAX_VALUE;
    }
    return integer == Primitive.INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
  }

  @Override
  public int plainTexts(byte[] bytes, int[] starts, int[] ends, int first, int count) {
    int row = first;
    if (scale == 0 && !wide && !hasNullValues()) {
      for (; row < count; row++) {
        long whole = Digits.parse(bytes, starts[row], ends[row]);
        if (whole < 0
            || whole > maxLong
            || (inferred && bytes[starts[row]] == '0' && ends[row] - starts[row] > 1)) {
          break;
        }
        slot.addLong(whole);
      }
    }
    return row;
  }

  @Override
  boolean readPlain(byte[] bytes, int from, int to) {
    if (!plain.scan(bytes, from, to)
        || plain.wholeDigits + Math.max(plain.scale, scale) > Digits.LONG_DIGITS) {
      return false;
    }
    long unscaled = plain.magnitude;
    if (plain.scale <= scale) {
      unscaled *= Digits.powerOfTen(scale - plain.scale);
    } else {
      long dropped = Digits.powerOfTen(plain.scale - scale);
      unscaled /= dropped;
      if (unscaled * dropped != plain.magnitude) {
        return false;
      }
    }
    if (unscaled > maxLong || !isAdmitted()) {
      return false;
    }
    addUnscaled(plain.negative ? -unscaled : unscaled);
    return true;
  }

  @Override
  void readTyped(Object value) {
    if (scale == 0 && value instanceof Long whole && whole <= maxLong && whole >= -maxLong) {
      addUnscaled(whole);
    } else if (inferred || !addShort(value)) {
      super.readTyped(value);
    }
  }

  /** Adds a decimal or a double that plainly fits, without arithmetic on big numbers. */
  private boolean addShort(Object value) {
    long unscaled;
    if (value instanceof BigDecimal number
        && number.scale() <= scale
        && (long) number.precision() - number.scale() + scale <= Digits.LONG_DIGITS) {
      unscaled = number.scaleByPowerOfTen(scale).longValue();
    } else if (value instanceof Double number && scale <= Digits.DOUBLE_DIGITS) {
      // No two decimals of so few digits have the same nearest double, so this is its spelling.
      double power = (double) Digits.powerOfTen(scale);
      double digits = Math.rint(number * power);
      if (Math.abs(digits) >= (double) Digits.powerOfTen(Digits.DOUBLE_DIGITS)
          || digits / power != number) {
        return false;
      }
      unscaled = (long) digits;
    } else {
      return false;
    }
    if (Math.abs(unscaled) > maxLong) {
      return false;
    }
    addUnscaled(unscaled);
    return true;
  }

  @Override
  void add(BigDecimal number, Object written) {
    BigDecimal kept = number.setScale(scale, RoundingMode.HALF_UP);
    if (!rounds
        && kept.compareTo(number) != 0
        && (inferred || written instanceof BigDecimal || !isNoise(number, kept))) {
      throw bad(written, "has more decimal places than " + type + " keeps; round: true rounds it");
    }
    BigInteger unscaled = kept.unscaledValue();
    if (unscaled.compareTo(min) < 0 || unscaled.compareTo(max) > 0) {
      throw bad(written, "is out of range for " + type);
    }
    if (wide) {
      slot.addText(new BigDecimal(unscaled, scale).toPlainString());
    } else {
      slot.addLong(unscaled.longValue());
    }
  }

  /** Whether the number is a double printed in full, as 19.989999999999998 is for 19.99. */
  private boolean isNoise(BigDecimal number, BigDecimal kept) {
    BigDecimal digits = number.stripTrailingZeros();
    BigDecimal error = number.subtract(kept).abs();
    return digits.precision() > Digits.DOUBLE_DIGITS
        && error.compareTo(kept.abs().movePointLeft(SURE_DIGITS)) <= 0
        && error.compareTo(BigDecimal.ONE.movePointLeft(scale + 3)) <= 0
        && FloatingReader.keepsDigits(number.doubleValue(), digits);
  }

  private void addUnscaled(long unscaled) {
    if (wide) {
      slot.addText(BigDecimal.valueOf(unscaled, scale).toPlainString());
    } else {
      slot.addLong(unscaled);
    }
  }
}
