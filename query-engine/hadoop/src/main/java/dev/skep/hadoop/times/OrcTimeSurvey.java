package dev.skep.hadoop.times;

import dev.skep.formats.hadoop.OrcFiles;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.orc.TypeDescription.Category;

/** Looks through an ORC file's timestamps for instants and nanoseconds. */
public final class OrcTimeSurvey {
  private OrcTimeSurvey() {}

  public static OrcFiles.Times of(Reader reader, BooleanSupplier proceed) throws IOException {
    TypeDescription schema = reader.getSchema();
    Set<Integer> instants = new HashSet<>();
    List<Integer> timed = new ArrayList<>();
    boolean[] included = new boolean[schema.getMaximumId() + 1];
    included[0] = true;
    for (int i = 0; i < schema.getChildren().size(); i++) {
      TypeDescription column = schema.getChildren().get(i);
      if (has(column, Category.TIMESTAMP_INSTANT)) {
        instants.add(i);
      }
      if (instants.contains(i) || has(column, Category.TIMESTAMP)) {
        timed.add(i);
        Arrays.fill(included, column.getId(), column.getMaximumId() + 1, true);
      }
    }
    boolean nanoseconds = false;
    VectorizedRowBatch batch = schema.createRowBatch();
    try (RecordReader rows = reader.rows(reader.options().include(included))) {
      while (!timed.isEmpty() && !nanoseconds && rows.nextBatch(batch)) {
        if (!proceed.getAsBoolean()) {
          throw new InterruptedIOException("Reading ORC was stopped.");
        }
        nanoseconds = timed.stream().anyMatch(i -> hasNanoseconds(batch.cols[i], batch.size));
      }
    }
    return new OrcFiles.Times(instants, nanoseconds);
  }

  private static boolean has(TypeDescription type, Category category) {
    return type.getCategory() == category
        || (type.getChildren() != null
            && type.getChildren().stream().anyMatch(child -> has(child, category)));
  }

  private static boolean hasNanoseconds(ColumnVector vector, int size) {
    if (vector instanceof ListColumnVector lists) {
      return hasNanoseconds(lists.child, lists.childCount);
    } else if (vector instanceof MapColumnVector maps) {
      return hasNanoseconds(maps.keys, maps.childCount)
          || hasNanoseconds(maps.values, maps.childCount);
    } else if (vector instanceof StructColumnVector structs) {
      return Arrays.stream(structs.fields).anyMatch(field -> hasNanoseconds(field, size));
    }
    return vector instanceof TimestampColumnVector times
        && IntStream.range(0, times.isRepeating ? Math.min(1, size) : size)
            .anyMatch(row -> (times.noNulls || !times.isNull[row]) && times.nanos[row] % 1000 != 0);
  }
}
