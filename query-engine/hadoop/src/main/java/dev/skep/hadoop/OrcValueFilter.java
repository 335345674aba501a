package dev.skep.hadoop;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.skep.duckdb.vector.ColumnBuffer;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.pruning.ValueRanges;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.StringExpr;
import org.jspecify.annotations.Nullable;

/**
 * Drops the rows whose value in one column the query cannot use, before they are copied to DuckDB.
 * DuckDB cannot hand a join's keys to a Java scan, and would look up every row in its hash table. A
 * filter serves one thread at a time.
 */
abstract sealed class OrcValueFilter {
  /** A string is compared with each range in turn. */
  private static final int MAX_TEXT_RANGES = 8;

  /** After a batch of which it dropped less than an eighth, a filter passes this many untested. */
  private static final int RESTING_BATCHES = 16;

  private static final int[] ALL_ROWS = IntStream.range(0, OrcTypes.CHUNK_ROWS).toArray();

  private final int column;
  final boolean nulls;
  private int resting;

  private OrcValueFilter(int column, ValueRanges wanted) {
    this.column = column;
    this.nulls = wanted.nulls();
  }

  /** The filters for those columns that can be tested quickly, with the quickest first. */
  static List<OrcValueFilter> of(OrcFiles.Selection selection) {
    List<OrcValueFilter> filters = new ArrayList<>();
    for (int index : selection.used()) {
      ValueRanges wanted = selection.rangesOf(index);
      HiveType type = selection.columns().get(index).type();
      if (wanted.ranges().equals(ValueRanges.ALL.ranges())) {
        continue;
      }
      if (isHeldAsLong(type)) {
        filters.add(0, new Numbers(index, wanted, type));
      } else if (type == Primitive.STRING
          && wanted.ranges().size() <= MAX_TEXT_RANGES
          && wanted.ranges().stream()
              .allMatch(range -> isAscii(range.lowest()) && isAscii(range.highest()))) {
        filters.add(new Texts(index, wanted));
      }
    }
    return filters;
  }

  private static boolean isHeldAsLong(HiveType type) {
    return type.isIntegral()
        || type == Primitive.BOOLEAN
        || type == Primitive.DATE
        || (type instanceof DecimalType && ColumnBuffer.isNumber(type));
  }

  /**
   * Any string compares with such an end in the same way as bytes, as UTF-16 and as code points,
   * even after its invalid bytes have been replaced.
   */
  static boolean isAscii(@Nullable Object end) {
    return end == null || ((String) end).chars().allMatch(c -> c < 0x80);
  }

  /** Removes rows from the batch's selection. {@code vectors} hold the table's columns. */
  final void narrow(VectorizedRowBatch batch, List<ColumnVector> vectors) {
    if (resting > 0) {
      resting--;
      return;
    }
    ColumnVector vector = vectors.get(column);
    if (!batch.selectedInUse) {
      System.arraycopy(ALL_ROWS, 0, batch.selected, 0, batch.size);
    }
    int kept;
    if (vector.isRepeating) {
      kept = select(vector, new int[] {0}, 1) * batch.size;
    } else {
      kept = select(vector, batch.selected, batch.size);
    }
    resting = kept > batch.size - batch.size / 8 ? RESTING_BATCHES : 0;
    batch.selectedInUse |= kept < batch.size;
    batch.size = kept;
  }

  /** Moves the wanted ones of the first {@code count} rows to the front, and returns how many. */
  abstract int select(ColumnVector vector, int[] rows, int count);

  private static final class Numbers extends OrcValueFilter {
    private final LongRanges ranges;

    Numbers(int column, ValueRanges wanted, HiveType type) {
      super(column, wanted);
      this.ranges = new LongRanges(wanted.ranges(), type);
    }

    @Override
    int select(ColumnVector vector, int[] rows, int count) {
      long[] values = ((LongColumnVector) vector).vector;
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int row = rows[i];
        rows[kept] = row;
        if (vector.noNulls || !vector.isNull[row]) {
          kept += ranges.matches(values[row]);
        } else if (nulls) {
          kept++;
        }
      }
      return kept;
    }
  }

  private static final class Texts extends OrcValueFilter {
    /** Each range's two ends, with null for an open one. */
    private final byte[][] ends;

    Texts(int column, ValueRanges wanted) {
      super(column, wanted);
      this.ends = new byte[2 * wanted.ranges().size()][];
      for (int i = 0; i < ends.length; i++) {
        ValueRanges.Range range = wanted.ranges().get(i / 2);
        Object end = i % 2 == 0 ? range.lowest() : range.highest();
        ends[i] = end == null ? null : ((String) end).getBytes(US_ASCII);
      }
    }

    @Override
    int select(ColumnVector vector, int[] rows, int count) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int row = rows[i];
        if ((vector.noNulls || !vector.isNull[row])
            ? wants((BytesColumnVector) vector, row)
            : nulls) {
          rows[kept++] = row;
        }
      }
      return kept;
    }

    private boolean wants(BytesColumnVector texts, int row) {
      for (int i = 0; i < ends.length; i += 2) {
        if (ends[i] != null && compare(texts, row, ends[i]) < 0) {
          return false;
        } else if (ends[i + 1] == null || compare(texts, row, ends[i + 1]) <= 0) {
          return true;
        }
      }
      return false;
    }

    private static int compare(BytesColumnVector texts, int row, byte[] end) {
      return StringExpr.compare(
          texts.vector[row], texts.start[row], texts.length[row], end, 0, end.length);
    }
  }
}
