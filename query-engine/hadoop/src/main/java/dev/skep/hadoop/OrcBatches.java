package dev.skep.hadoop;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.skep.formats.duckdb.JavaScan;
import dev.skep.formats.duckdb.PlainShape;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.ArrayType;
import dev.skep.hiveql.type.HiveType.MapType;
import dev.skep.hiveql.type.HiveType.StructType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.RecordReader;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBWritableVector;

/** Copies ORC's column batches into DuckDB's chunks, as {@link Carrier}s. */
final class OrcBatches implements JavaScan.Batches {
  private static final JsonFactory JSON =
      JsonFactory.builder().disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS).build();

  private final String file;
  private final RecordReader reader;
  private final VectorizedRowBatch batch;
  private final List<Column> columns;
  private final List<Integer> used;

  OrcBatches(
      String file,
      RecordReader reader,
      VectorizedRowBatch batch,
      List<Column> columns,
      List<Integer> used) {
    this.file = file;
    this.reader = reader;
    this.batch = batch;
    this.columns = columns;
    this.used = used;
  }

  @Override
  public int next(DuckDBDataChunkWriter chunk) throws IOException {
    try {
      if (!reader.nextBatch(batch)) {
        return 0;
      }
    } catch (IOException | RuntimeException e) {
      throw new IOException("The ORC file " + file + " is damaged: " + e.getMessage(), e);
    }
    for (int i = 0; i < used.size(); i++) {
      copy(batch.cols[used.get(i)], columns.get(used.get(i)).type(), chunk.vector(i));
    }
    return batch.size;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private void copy(ColumnVector from, HiveType type, DuckDBWritableVector to) throws IOException {
    Carrier carrier = Carrier.of(type);
    byte[][] texts = new byte[batch.size][];
    boolean anyText = false;
    for (int row = 0; row < batch.size; row++) {
      int at = from.isRepeating ? 0 : row;
      if (!from.noNulls && from.isNull[at]) {
        to.setNull(row);
        continue;
      }
      switch (carrier) {
        case WHOLE, UNSCALED, MICROSECONDS -> to.setLong(row, whole(from, at, type));
        case FLOATING -> to.setDouble(row, ((DoubleColumnVector) from).vector[at]);
        default -> {
          texts[row] = carrier == Carrier.JSON ? json(from, at, type) : text(from, at, carrier);
          anyText = true;
        }
      }
    }
    if (anyText) {
      to.setStringUtf8Batch(0, texts);
    }
  }

  private static long whole(ColumnVector vector, int at, HiveType type) {
    if (vector instanceof LongColumnVector longs) {
      return longs.vector[at];
    } else if (vector instanceof TimestampColumnVector times) {
      return Math.floorDiv(times.time[at], 1000) * 1_000_000 + times.nanos[at] / 1000;
    }
    return ((DecimalColumnVector) vector).vector[at].serialize64(Carrier.scale(type));
  }

  private static byte[] text(ColumnVector vector, int at, Carrier carrier) {
    if (vector instanceof DecimalColumnVector decimals) {
      return decimals.vector[at].toString().getBytes(US_ASCII);
    }
    BytesColumnVector bytes = (BytesColumnVector) vector;
    if (bytes.length[at] == 0) {
      return new byte[0];
    }
    int end = bytes.start[at] + bytes.length[at];
    return carrier == Carrier.BASE64
        ? Base64.getEncoder().encode(Arrays.copyOfRange(bytes.vector[at], bytes.start[at], end))
        : JavaScan.text(bytes.vector[at], bytes.start[at], end);
  }

  private static byte[] json(ColumnVector vector, int at, HiveType type) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      write(vector, at, type, json);
    }
    return bytes.toByteArray();
  }

  private static void write(ColumnVector vector, int row, HiveType type, JsonGenerator json)
      throws IOException {
    int at = vector.isRepeating ? 0 : row;
    if (!vector.noNulls && vector.isNull[at]) {
      json.writeNull();
    } else if (type instanceof ArrayType array) {
      ListColumnVector lists = (ListColumnVector) vector;
      json.writeStartArray();
      for (int i = 0; i < lists.lengths[at]; i++) {
        write(lists.child, (int) lists.offsets[at] + i, array.element(), json);
      }
      json.writeEndArray();
    } else if (type instanceof MapType map) {
      MapColumnVector maps = (MapColumnVector) vector;
      ColumnVector[] fields = {maps.keys, maps.values};
      StructType entry = PlainShape.entry(map);
      json.writeStartArray();
      for (int i = 0; i < maps.lengths[at]; i++) {
        writeFields(fields, (int) maps.offsets[at] + i, entry, json);
      }
      json.writeEndArray();
    } else if (type instanceof StructType struct) {
      writeFields(((StructColumnVector) vector).fields, at, struct, json);
    } else {
      Carrier carrier = Carrier.of(type);
      switch (carrier) {
        case WHOLE, UNSCALED, MICROSECONDS -> json.writeNumber(whole(vector, at, type));
        case FLOATING -> json.writeNumber(((DoubleColumnVector) vector).vector[at]);
        default -> {
          byte[] text = text(vector, at, carrier);
          json.writeUTF8String(text, 0, text.length);
        }
      }
    }
  }

  private static void writeFields(
      ColumnVector[] fields, int row, StructType type, JsonGenerator json) throws IOException {
    json.writeStartObject();
    for (int i = 0; i < fields.length; i++) {
      json.writeFieldName(PlainShape.field(i));
      write(fields[i], row, type.fields().get(i).type(), json);
    }
    json.writeEndObject();
  }
}
