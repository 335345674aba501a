package dev.skep.duckdb.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.bytes.Digits;
import dev.skep.bytes.TextBuffer;
import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A few rows that are to become text, copied out of DuckDB, so that any thread may read them.
 * Integers and narrow decimals stay numbers until they are copied, because Java writes their digits
 * several times faster than DuckDB makes strings of them.
 */
public final class TextRows {
  /** Takes one batch of rows. */
  @FunctionalInterface
  public interface Taker {
    void take(TextRows rows) throws IOException;
  }

  private static final int MAX_ROWS = 1024;

  /** A batch also ends at this many bytes, so that it holds few rows if they are wide. */
  private static final int MAX_BYTES = 1 << 18;

  /** The scale of a column that holds text. */
  private static final int TEXT = -1;

  private final int[] scales;
  private final int rows;

  /** Row by row: a number, or a text's offset in {@link #texts} above its length. */
  private final long[] cells;

  private final boolean[] nulls;
  private final TextBuffer texts = new TextBuffer();

  private TextRows(int[] scales, int rows) {
    this.scales = scales;
    this.rows = rows;
    cells = new long[rows * scales.length];
    nulls = new boolean[cells.length];
  }

  /** Whether a type's text has nothing but digits, a sign and a point, and is written by Java. */
  public static boolean isNumber(HiveType type) {
    return type.isIntegral() || (type instanceof DecimalType && ColumnBuffer.isNumber(type));
  }

  /** What to select for a value. {@code text} gives the SQL for any type but such a number. */
  public static String sql(String value, HiveType type, BiFunction<String, HiveType, String> text) {
    return isNumber(type)
        ? "CAST(" + value + " AS " + DuckDbSql.type(type) + ")"
        : "CAST(" + text.apply(value, type) + " AS VARCHAR)";
  }

  /** Cuts the chunks of a query that selects {@link #sql} for each type into batches. */
  static InputChunk.Taker reading(List<HiveType> types, Taker taker) {
    return new ChunkCutter(types, taker);
  }

  public int rows() {
    return rows;
  }

  public boolean isNull(int row, int column) {
    return nulls[row * scales.length + column];
  }

  /** The room that {@link #copy} needs. */
  public int room(int row, int column) {
    return scales[column] == TEXT
        ? (int) cells[row * scales.length + column]
        : Digits.WRITTEN_BYTES;
  }

  /** Writes the text of a value that is not NULL, and returns where it ends. */
  public int copy(int row, int column, byte[] target, int offset) {
    long cell = cells[row * scales.length + column];
    if (scales[column] != TEXT) {
      return Digits.write(cell, scales[column], target, offset);
    }
    System.arraycopy(texts.bytes(), (int) (cell >>> Integer.SIZE), target, offset, (int) cell);
    return offset + (int) cell;
  }

  /** Adds the text of a value that is not NULL. */
  public void addTo(TextBuffer out, int row, int column) {
    out.setLength(copy(row, column, out.reserve(room(row, column)), out.length()));
  }

  public @Nullable String string(int row, int column) {
    if (isNull(row, column)) {
      return null;
    }
    byte[] text = new byte[room(row, column)];
    return new String(text, 0, copy(row, column, text, 0), UTF_8);
  }

  private void fill(int column, NumberVector vector, int first) {
    for (int row = 0, at = column; row < rows; row++, at += scales.length) {
      cells[at] = vector.getLong(first + row);
      nulls[at] = vector.isNull(first + row);
    }
  }

  private void fill(int column, TextVector vector, int first) {
    for (int row = 0, at = column; row < rows; row++, at += scales.length) {
      int length = vector.length(first + row);
      if (length < 0) {
        nulls[at] = true;
      } else {
        int offset = texts.length();
        vector.copy(first + row, texts.reserve(length + TextVector.SLACK), offset);
        texts.setLength(offset + length);
        cells[at] = (long) offset << Integer.SIZE | length;
      }
    }
  }

  private static final class ChunkCutter implements InputChunk.Taker {
    private final Taker taker;
    private final int[] scales;
    private final NumberVector[] numbers;
    private final TextVector[] texts;

    ChunkCutter(List<HiveType> types, Taker taker) {
      this.taker = taker;
      scales = types.stream().mapToInt(ChunkCutter::scale).toArray();
      numbers = new NumberVector[scales.length];
      texts = new TextVector[scales.length];
      Arrays.setAll(numbers, column -> new NumberVector());
      Arrays.setAll(texts, column -> new TextVector());
    }

    private static int scale(HiveType type) {
      if (!isNumber(type)) {
        return TEXT;
      }
      return type instanceof DecimalType decimal ? decimal.scale() : 0;
    }

    @Override
    public void take(InputChunk chunk) throws IOException {
      long[] textBytes = open(chunk);
      for (int first = 0, end = 0; first < textBytes.length; first = end) {
        long bytes = 0;
        while (end < textBytes.length && end - first < MAX_ROWS && bytes < MAX_BYTES) {
          bytes += textBytes[end++] + (long) scales.length * Long.BYTES;
        }
        TextRows batch = new TextRows(scales, end - first);
        for (int column = 0; column < scales.length; column++) {
          if (scales[column] == TEXT) {
            batch.fill(column, texts[column], first);
          } else {
            batch.fill(column, numbers[column], first);
          }
        }
        taker.take(batch);
      }
    }

    /** Opens the vectors, and returns the size of each row's texts. */
    private long[] open(InputChunk chunk) {
      long[] textBytes = new long[chunk.rows()];
      for (int column = 0; column < scales.length; column++) {
        if (scales[column] != TEXT) {
          numbers[column].open(chunk, column);
          continue;
        }
        texts[column].open(chunk, column);
        for (int row = 0; row < textBytes.length; row++) {
          textBytes[row] += Math.max(0, texts[column].length(row));
        }
      }
      return textBytes;
    }
  }
}
