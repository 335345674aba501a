package dev.skep.embedded.format.avro;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.duckdb.vector.Carrier;
import dev.skep.duckdb.vector.ColumnBuffer;
import dev.skep.duckdb.vector.InputChunk;
import dev.skep.duckdb.vector.NumberVector;
import dev.skep.duckdb.vector.TextVector;
import dev.skep.formats.avrofile.AvroFile;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** Encodes the rows of a chunk of {@link Carrier}s. Each datum is the number of a row. */
final class RecordEncoder implements DatumWriter<Integer> {
  /** A timestamp falls in the hour that the zone skips when its clocks go forward. */
  static final class SkippedTime extends RuntimeException {}

  /** Built only for nested values. */
  private static final class Json {
    static final ObjectMapper MAPPER =
        new ObjectMapper(
            JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                .build());
  }

  /** Takes a number, a text, or a list or map of the value's {@link PlainShape}. */
  @FunctionalInterface
  private interface ValueEncoder {
    void encode(Object value, Encoder out) throws IOException;
  }

  /** A column, a field or an element, which may be a union with null. */
  private record Place(String path, boolean isUnion, int nullBranch, ValueEncoder encoder) {
    void encode(@Nullable Object value, Encoder out) throws IOException {
      if (value == null && nullBranch < 0) {
        throw new AvroFile.Refusal(path + " is NULL, but its type is not a union with null.");
      } else if (isUnion) {
        out.writeIndex(value == null ? nullBranch : 1 - nullBranch);
      }
      if (value != null) {
        encoder.encode(value, out);
      }
    }
  }

  private record Source(
      Place place, HiveType type, boolean isNumber, NumberVector numbers, TextVector texts) {
    @Nullable Object value(int row) throws IOException {
      if (!isNumber) {
        String text = texts.string(row);
        return text != null && type.isComplex() ? Json.MAPPER.readValue(text, Object.class) : text;
      } else if (numbers.isNull(row)) {
        return null;
      } else if (type.isFloating()) {
        return numbers.getDouble(row);
      }
      return numbers.getLong(row);
    }
  }

  private final ZoneRules zone;
  private final boolean cutsDigits;
  private final List<Source> columns = new ArrayList<>();

  /** {@code cutsDigits} drops those after the milliseconds, as Hive does, instead of failing. */
  RecordEncoder(Schema record, ZoneId zone, boolean cutsDigits) {
    this.zone = zone.getRules();
    this.cutsDigits = cutsDigits;
    for (Schema.Field field : record.getFields()) {
      HiveType type = SchemaColumns.type(field.schema());
      columns.add(
          new Source(
              place(field.schema(), field.name()),
              type,
              ColumnBuffer.isNumber(type),
              new NumberVector(),
              new TextVector()));
    }
  }

  @Override
  public void setSchema(Schema known) {}

  void open(InputChunk chunk) {
    for (int i = 0; i < columns.size(); i++) {
      Source column = columns.get(i);
      if (column.isNumber()) {
        column.numbers().open(chunk, i);
      } else {
        column.texts().open(chunk, i);
      }
    }
  }

  @Override
  public void write(Integer row, Encoder out) throws IOException {
    for (Source column : columns) {
      column.place().encode(column.value(row), out);
    }
  }

  private Place place(Schema schema, String path) {
    int nullBranch = schema.isUnion() ? schema.getIndexNamed("null") : schema.isNullable() ? 0 : -1;
    return new Place(
        path, schema.isUnion(), nullBranch, encoder(SchemaColumns.withoutNull(schema), path));
  }

  private ValueEncoder encoder(Schema schema, String path) {
    HiveType type = SchemaColumns.type(schema);
    return switch (schema.getType()) {
      case BOOLEAN -> (value, out) -> out.writeBoolean(whole(value) != 0);
      case INT, LONG ->
          type == Primitive.TIMESTAMP
              ? (value, out) -> out.writeLong(instantMillis(whole(value), path))
              : (value, out) -> out.writeLong(whole(value));
      case FLOAT -> (value, out) -> out.writeFloat(((Number) value).floatValue());
      case DOUBLE -> (value, out) -> out.writeDouble(((Number) value).doubleValue());
      case STRING -> (value, out) -> out.writeString((String) value);
      case BYTES ->
          type instanceof DecimalType decimal
              ? (value, out) -> out.writeBytes(unscaled(value, decimal).toByteArray())
              : (value, out) -> out.writeBytes(Base64.getDecoder().decode((String) value));
      case FIXED -> fixed(schema.getFixedSize(), path);
      case ENUM -> symbol(schema, path);
      case ARRAY -> array(place(schema.getElementType(), "an element of " + path));
      case MAP -> map(place(schema.getValueType(), "a value of " + path));
      case RECORD -> struct(schema, path);
      case NULL, UNION ->
          (value, out) -> {
            throw new AvroFile.Refusal(path + " can only be NULL.");
          };
    };
  }

  private static long whole(Object value) {
    return ((Number) value).longValue();
  }

  private long instantMillis(long localMicros, String path) {
    if (localMicros % 1000 != 0 && !cutsDigits) {
      throw new AvroFile.Refusal(
          path
              + " has digits after the milliseconds, which Avro's timestamps do not keep. Store the table as Parquet or ORC, or SET skep.overflow=wrap to drop them as Hive does.");
    }
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(Math.floorDiv(localMicros, 1_000_000), 0, ZoneOffset.UTC);
    List<ZoneOffset> offsets = zone.getValidOffsets(time);
    if (offsets.isEmpty()) {
      throw new SkippedTime();
    }
    return Math.floorDiv(localMicros, 1000) - offsets.get(0).getTotalSeconds() * 1000L;
  }

  private static BigInteger unscaled(Object value, DecimalType type) {
    return value instanceof String digits
        ? new BigDecimal(digits).setScale(type.scale()).unscaledValue()
        : BigInteger.valueOf(whole(value));
  }

  private static ValueEncoder fixed(int size, String path) {
    return (value, out) -> {
      byte[] bytes = Base64.getDecoder().decode((String) value);
      if (bytes.length != size) {
        throw new AvroFile.Refusal(
            "%s has %d bytes, but must have %d.".formatted(path, bytes.length, size));
      }
      out.writeFixed(bytes);
    };
  }

  private static ValueEncoder symbol(Schema schema, String path) {
    return (value, out) -> {
      if (!schema.hasEnumSymbol((String) value)) {
        throw new AvroFile.Refusal(
            "%s is '%.80s', which is none of %s.".formatted(path, value, schema.getEnumSymbols()));
      }
      out.writeEnum(schema.getEnumOrdinal((String) value));
    };
  }

  private static ValueEncoder array(Place element) {
    return (value, out) -> {
      out.writeArrayStart();
      out.setItemCount(((List<?>) value).size());
      for (Object item : (List<?>) value) {
        out.startItem();
        element.encode(item, out);
      }
      out.writeArrayEnd();
    };
  }

  private static ValueEncoder map(Place values) {
    return (value, out) -> {
      out.writeMapStart();
      out.setItemCount(((List<?>) value).size());
      for (Object entry : (List<?>) value) {
        Iterator<?> members = ((Map<?, ?>) entry).values().iterator();
        out.startItem();
        out.writeString((String) members.next());
        values.encode(members.next(), out);
      }
      out.writeMapEnd();
    };
  }

  private ValueEncoder struct(Schema record, String path) {
    List<Place> fields =
        record.getFields().stream()
            .map(field -> place(field.schema(), path + "." + field.name()))
            .toList();
    return (value, out) -> {
      Iterator<?> members = ((Map<?, ?>) value).values().iterator();
      for (Place field : fields) {
        field.encode(members.next(), out);
      }
    };
  }
}
