package dev.skep.hadoop;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.skep.bytes.Utf8;
import dev.skep.duckdb.sql.PlainShape;
import dev.skep.duckdb.vector.ColumnBuffer;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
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
import org.jspecify.annotations.Nullable;

/** Copies the selected rows of a batch's columns towards DuckDB, as {@code Carrier}s. */
final class OrcColumnCopier {
  /** Jackson is loaded only for nested values. */
  private static final class Json {
    static final JsonFactory FACTORY =
        JsonFactory.builder().disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS).build();
  }

  private static final byte[] EMPTY = new byte[0];

  private final VectorizedRowBatch batch;
  private final long[] values = new long[OrcTypes.CHUNK_ROWS];
  private final boolean[] nulls = new boolean[OrcTypes.CHUNK_ROWS];

  OrcColumnCopier(VectorizedRowBatch batch) {
    this.batch = batch;
  }

  /** Where the batch's vectors hold one of the rows to give. */
  private int selected(int row) {
    return batch.selectedInUse ? batch.selected[row] : row;
  }

  void copy(ColumnVector from, HiveType type, ColumnBuffer to) throws IOException {
    if (from.isRepeating) {
      repeat(from, type, to);
    } else if (from instanceof LongColumnVector longs && !batch.selectedInUse) {
      to.addLongs(longs.vector, from.noNulls ? null : from.isNull, batch.size);
    } else if (ColumnBuffer.isNumber(type)) {
      copyNumbers(from, to);
    } else if (type.isText()) {
      copyTexts((BytesColumnVector) from, to);
    } else {
      for (int row = 0; row < batch.size; row++) {
        int at = selected(row);
        addText(!from.noNulls && from.isNull[at] ? null : carrierText(from, at, type), to);
      }
    }
  }

  private void repeat(ColumnVector from, HiveType type, ColumnBuffer to) throws IOException {
    boolean isNull = !from.noNulls && from.isNull[0];
    if (ColumnBuffer.isNumber(type)) {
      Arrays.fill(values, 0, batch.size, word(from, 0));
      Arrays.fill(nulls, 0, batch.size, isNull);
      to.addLongs(values, isNull ? nulls : null, batch.size);
    } else {
      byte[] text = isNull ? null : carrierText(from, 0, type);
      for (int row = 0; row < batch.size; row++) {
        addText(text, to);
      }
    }
  }

  private void copyNumbers(ColumnVector from, ColumnBuffer to) {
    for (int row = 0; row < batch.size; row++) {
      int at = selected(row);
      values[row] = word(from, at);
      nulls[row] = from.isNull[at];
    }
    to.addLongs(values, from.noNulls ? null : nulls, batch.size);
  }

  /** A number as a {@link ColumnBuffer} holds it. */
  private static long word(ColumnVector vector, int at) {
    return vector instanceof DoubleColumnVector doubles
        ? Double.doubleToRawLongBits(doubles.vector[at])
        : longValue(vector, at);
  }

  private void copyTexts(BytesColumnVector from, ColumnBuffer to) {
    for (int i = 0; i < batch.size; i++) {
      int row = selected(i);
      if (!from.noNulls && from.isNull[row]) {
        to.addNull();
      } else if (from.length[row] == 0) {
        to.addText(EMPTY, 0, 0);
      } else {
        to.addText(from.vector[row], from.start[row], from.start[row] + from.length[row]);
      }
    }
  }

  private static void addText(byte @Nullable [] text, ColumnBuffer to) {
    if (text == null) {
      to.addNull();
    } else {
      to.addText(text, 0, text.length);
    }
  }

  private static byte[] carrierText(ColumnVector vector, int at, HiveType type) throws IOException {
    return type.isComplex() ? json(vector, at, type) : text(vector, at, type);
  }

  private static long longValue(ColumnVector vector, int at) {
    return vector instanceof TimestampColumnVector times
        ? micros(times, at)
        : ((LongColumnVector) vector).vector[at];
  }

  private static long micros(TimestampColumnVector times, int at) {
    if (times.nanos[at] < 0) {
      // Arrow counts back from the next second before 1970. The milliseconds are in both fields.
      return times.time[at] * 1000 + Math.floorDiv(times.nanos[at] % 1_000_000, 1000);
    }
    return Math.floorDiv(times.time[at], 1000) * 1_000_000 + times.nanos[at] / 1000;
  }

  private static byte[] text(ColumnVector vector, int at, HiveType type) {
    if (vector instanceof DecimalColumnVector decimals) {
      return decimals.vector[at].toString().getBytes(US_ASCII);
    }
    BytesColumnVector bytes = (BytesColumnVector) vector;
    if (bytes.length[at] == 0) {
      return EMPTY;
    }
    int end = bytes.start[at] + bytes.length[at];
    return type == Primitive.BINARY
        ? Base64.getEncoder().encode(Arrays.copyOfRange(bytes.vector[at], bytes.start[at], end))
        : Utf8.mended(bytes.vector[at], bytes.start[at], end);
  }

  private static byte[] json(ColumnVector vector, int at, HiveType type) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = Json.FACTORY.createGenerator(bytes)) {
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
    } else if (type.isFloating()) {
      json.writeNumber(((DoubleColumnVector) vector).vector[at]);
    } else if (ColumnBuffer.isNumber(type)) {
      json.writeNumber(longValue(vector, at));
    } else {
      byte[] text = text(vector, at, type);
      json.writeUTF8String(text, 0, text.length);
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
