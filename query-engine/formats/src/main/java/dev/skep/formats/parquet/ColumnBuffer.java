package dev.skep.formats.parquet;

import java.util.Arrays;
import org.duckdb.DuckDBWritableVector;

/** One column of a {@link RowBuffer}. */
final class ColumnBuffer implements Slot {
  private final Carrier carrier;

  /** For each row: its number, the bits of its double, or where its text ends. */
  private long[] words = new long[64];

  private boolean[] nulls = new boolean[words.length];
  private int size;
  private byte[] text = new byte[0];
  private int textSize;

  ColumnBuffer(Carrier carrier) {
    this.carrier = carrier;
  }

  @Override
  public void addNull() {
    add(textSize, true);
  }

  @Override
  public void addLong(long value) {
    add(value, false);
  }

  @Override
  public void addDouble(double value) {
    add(Double.doubleToRawLongBits(value), false);
  }

  @Override
  public void addText(byte[] bytes, int from, int to) {
    int end = textSize + to - from;
    if (end > text.length) {
      text = Arrays.copyOf(text, Math.max(end, text.length * 2));
    }
    System.arraycopy(bytes, from, text, textSize, to - from);
    textSize = end;
    add(end, false);
  }

  private void add(long word, boolean isNull) {
    if (size == words.length) {
      words = Arrays.copyOf(words, size * 2);
      nulls = Arrays.copyOf(nulls, size * 2);
    }
    words[size] = word;
    nulls[size++] = isNull;
  }

  void truncate(int rows) {
    size = rows;
    textSize = carrier == Carrier.TEXT ? textStart(rows) : 0;
  }

  private int textStart(int row) {
    return row == 0 ? 0 : (int) words[row - 1];
  }

  long bytes() {
    return (long) size * Long.BYTES + textSize;
  }

  void copyTo(DuckDBWritableVector vector, int first, int count) {
    if (carrier == Carrier.TEXT) {
      copyTexts(vector, first, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      if (nulls[first + i]) {
        vector.setNull(i);
      } else if (carrier == Carrier.LONG) {
        vector.setLong(i, words[first + i]);
      } else {
        vector.setDouble(i, Double.longBitsToDouble(words[first + i]));
      }
    }
  }

  private void copyTexts(DuckDBWritableVector vector, int first, int count) {
    byte[][] values = new byte[count][];
    for (int i = 0; i < count; i++) {
      if (!nulls[first + i]) {
        values[i] = Arrays.copyOfRange(text, textStart(first + i), (int) words[first + i]);
      }
    }
    vector.setStringUtf8Batch(0, values);
  }
}
