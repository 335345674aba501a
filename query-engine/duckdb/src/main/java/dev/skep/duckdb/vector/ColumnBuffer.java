package dev.skep.duckdb.vector;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.skep.bytes.EightBytes;
import dev.skep.bytes.Utf8;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** One column's values on their way to DuckDB, in nearly the layout of its vectors. */
public final class ColumnBuffer implements Slot {
  private static final int LONG_PRECISION = 18;

  private final boolean text;

  /**
   * The type, if it is a decimal of 128 bits. Those are given as digits and converted here, which
   * DuckDB's cast takes microseconds to do.
   */
  private final @Nullable DecimalType wide;

  private final int wordsPerRow;

  /**
   * A number takes one word, and a wide decimal two. A text takes two, laid out as {@link
   * VectorMemory#STRING_BYTES} says, but with a long string's offset in {@link #longStrings} in
   * place of its address.
   */
  private long[] words = new long[64];

  private int wordCount;
  private final BitSet nulls = new BitSet();
  private byte[] longStrings = new byte[0];
  private int longBytes;

  /** Takes text, unless the type {@link #isNumber}. */
  public ColumnBuffer(HiveType type) {
    wide = type instanceof DecimalType decimal && !isNumber(type) ? decimal : null;
    text = !isNumber(type) && wide == null;
    wordsPerRow = isNumber(type) ? 1 : 2;
  }

  /**
   * Whether DuckDB holds the type as one number: a double, or a long that counts days, microseconds
   * or units of a decimal's last digit.
   */
  public static boolean isNumber(HiveType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.precision() <= LONG_PRECISION;
    }
    return type.isNumeric()
        || type == Primitive.BOOLEAN
        || type == Primitive.DATE
        || type == Primitive.TIMESTAMP
        || type == Primitive.TIMESTAMPLOCALTZ;
  }

  /** The type of vector that takes a buffer of the given type. The caller closes it. */
  static DuckDBLogicalType vectorType(HiveType type) throws SQLException {
    if (type instanceof DecimalType decimal) {
      return DuckDBLogicalType.decimal(decimal.precision(), decimal.scale());
    } else if (!isNumber(type)) {
      return DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
    } else if (type == Primitive.TIMESTAMPLOCALTZ) {
      return DuckDBLogicalType.of(DuckDBColumnType.TIMESTAMP_WITH_TIME_ZONE);
    }
    return DuckDBLogicalType.of(
        type == Primitive.INT
            ? DuckDBColumnType.INTEGER
            : DuckDBColumnType.valueOf(((Primitive) type).name()));
  }

  @Override
  public void addNull() {
    nulls.set(rows());
    if (wordsPerRow == 2) {
      addPair(0, 0);
    } else {
      addLong(0);
    }
  }

  @Override
  public void addLong(long value) {
    if (wordCount == words.length) {
      words = Arrays.copyOf(words, wordCount * 2);
    }
    words[wordCount++] = value;
  }

  /** Adds the first values of an array, with NULL where {@code isNull}, if given, is set. */
  public void addLongs(long[] values, boolean @Nullable [] isNull, int count) {
    for (int i = 0; isNull != null && i < count; i++) {
      if (isNull[i]) {
        nulls.set(wordCount + i);
      }
    }
    if (wordCount + count > words.length) {
      words = Arrays.copyOf(words, 2 * (wordCount + count));
    }
    System.arraycopy(values, 0, words, wordCount, count);
    wordCount += count;
  }

  @Override
  public void addDouble(double value) {
    addLong(Double.doubleToRawLongBits(value));
  }

  @Override
  public void addText(byte[] bytes, int from, int to) {
    int length = to - from;
    if (wide != null) {
      addWide(new String(bytes, from, length, ISO_8859_1), wide);
      return;
    }
    if (length <= VectorMemory.INLINE_BYTES) {
      long head = EightBytes.of(bytes, from, Math.min(length, Integer.BYTES));
      long rest = EightBytes.of(bytes, from + Integer.BYTES, Math.max(0, length - Integer.BYTES));
      if (((head | rest) & EightBytes.HIGH_BITS) == 0 || Utf8.firstInvalid(bytes, from, to) < 0) {
        addPair(head << Integer.SIZE | length, rest);
        return;
      }
    }
    addLongOrInvalid(bytes, from, to);
  }

  private void addWide(String digits, DecimalType type) {
    BigDecimal value = new BigDecimal(digits).setScale(type.scale(), RoundingMode.HALF_UP);
    if (value.precision() > type.precision()) {
      throw new IllegalArgumentException(digits + " is too large for " + type);
    }
    BigInteger units = value.unscaledValue();
    long low = units.longValue();
    boolean small = units.bitLength() < Long.SIZE;
    addPair(low, small ? low >> (Long.SIZE - 1) : units.shiftRight(Long.SIZE).longValue());
  }

  private void addLongOrInvalid(byte[] bytes, int from, int to) {
    if (Utf8.firstInvalid(bytes, from, to) >= 0) {
      byte[] mended = Utf8.mended(bytes, from, to);
      addText(mended, 0, mended.length);
    } else {
      addLongString(bytes, from, to - from);
    }
  }

  private void addLongString(byte[] bytes, int from, int length) {
    int end = Math.addExact(longBytes, length);
    if (end > longStrings.length) {
      longStrings = Arrays.copyOf(longStrings, Math.max(end, longStrings.length * 2));
    }
    System.arraycopy(bytes, from, longStrings, longBytes, length);
    addPair(length, longBytes);
    longBytes = end;
  }

  private void addPair(long first, long second) {
    int at = wordCount;
    if (at == words.length) {
      words = Arrays.copyOf(words, at * 2);
    }
    words[at] = first;
    words[at + 1] = second;
    wordCount = at + 2;
  }

  public int rows() {
    return wordCount >> (wordsPerRow - 1);
  }

  private boolean isLongString(int row) {
    return (int) words[2 * row] > VectorMemory.INLINE_BYTES;
  }

  /** Forgets the values after the first {@code rows}. */
  void truncate(int rows) {
    for (int row = rows; longBytes > 0 && row < rows(); row++) {
      longBytes -= isLongString(row) ? (int) words[2 * row] : 0;
    }
    nulls.clear(rows, Math.max(rows, rows()));
    wordCount = wordsPerRow * rows;
  }

  /** Removes the values at {@code places}, which are counted from {@code first}. */
  void remove(int first, BitSet places) {
    int count = rows() - first;
    BitSet wereNull = nulls.get(first, first + count);
    long[] were = Arrays.copyOfRange(words, wordsPerRow * first, wordCount);
    truncate(first);
    for (int i = places.nextClearBit(0); i < count; i = places.nextClearBit(i + 1)) {
      if (wereNull.get(i)) {
        addNull();
      } else if (wordsPerRow == 1) {
        addLong(were[i]);
      } else if (text && (int) were[2 * i] > VectorMemory.INLINE_BYTES) {
        addLongString(longStrings, (int) were[2 * i + 1], (int) were[2 * i]);
      } else {
        addPair(were[2 * i], were[2 * i + 1]);
      }
    }
  }

  public void clear() {
    longBytes = 0;
    truncate(0);
  }

  long bytes() {
    return (long) wordCount * Long.BYTES + longBytes;
  }

  /** Fills the start of a vector of the {@link #vectorType}. */
  void copyTo(DuckDBWritableVector vector, int first, int count) {
    Objects.checkFromIndexSize(first, count, rows());
    if (text != (vector.getType() == DuckDBColumnType.VARCHAR)) {
      throw new IllegalArgumentException("The values do not fit a " + vector.getType());
    }
    if (text) {
      copyStrings(vector, first, count);
    } else {
      copyNumbers(vector, first, count);
    }
    long[] valid = Arrays.copyOf(nulls.get(first, first + count).toLongArray(), (count + 63) / 64);
    for (int i = 0; i < valid.length; i++) {
      valid[i] = ~valid[i];
    }
    VectorMemory.validity(vector).asLongBuffer().put(0, valid);
  }

  private void copyNumbers(DuckDBWritableVector vector, int first, int count) {
    ByteBuffer data = VectorMemory.data(vector);
    long width = data.capacity() / vector.rowCount();
    if (width == (long) wordsPerRow * Long.BYTES) {
      data.asLongBuffer().put(0, words, wordsPerRow * first, wordsPerRow * count);
    } else if (vector.getType() == DuckDBColumnType.FLOAT) {
      for (int i = 0; i < count; i++) {
        data.putFloat(i * Float.BYTES, (float) Double.longBitsToDouble(words[first + i]));
      }
    } else if (width == Integer.BYTES) {
      for (int i = 0; i < count; i++) {
        data.putInt(i * Integer.BYTES, (int) words[first + i]);
      }
    } else if (width == Short.BYTES) {
      for (int i = 0; i < count; i++) {
        data.putShort(i * Short.BYTES, (short) words[first + i]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        data.put(i, (byte) words[first + i]);
      }
    }
  }

  private void copyStrings(DuckDBWritableVector vector, int first, int count) {
    LongBuffer data = VectorMemory.data(vector).asLongBuffer();
    if (longBytes == 0) {
      data.put(0, words, 2 * first, 2 * count);
      return;
    }
    long[] lengths = new long[count];
    int start = 0;
    int size = 0;
    for (int i = count - 1; i >= 0; i--) {
      boolean isLong = isLongString(first + i);
      lengths[i] = isLong ? words[2 * (first + i)] : -1;
      if (isLong) {
        start = (int) words[2 * (first + i) + 1];
        size += (int) lengths[i];
      }
    }
    if (size > 0) {
      VectorMemory.assign(vector, Arrays.copyOfRange(longStrings, start, start + size), lengths);
    }
    for (int i = 0; i < count; i++) {
      if (lengths[i] < 0) {
        data.put(2 * i, words[2 * (first + i)]).put(2 * i + 1, words[2 * (first + i) + 1]);
      }
    }
  }
}
