package dev.skep.formats.parquet;

import dev.skep.duckdb.vector.Carrier;
import dev.skep.duckdb.vector.ColumnBuffer;
import dev.skep.duckdb.vector.InputChunk;
import dev.skep.duckdb.vector.NumberVector;
import dev.skep.duckdb.vector.TextVector;
import dev.skep.formats.value.JsonSql;
import dev.skep.formats.value.JsonValues;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one column of DuckDB's chunks as the values of {@link dev.skep.formats.TypedRows}. */
final class ColumnValues {
  private static final int NANOS_PER_SECOND = 1_000_000_000;
  private static final int MICROS_PER_SECOND = 1_000_000;

  private final HiveType type;
  private final boolean number;
  private final boolean integral;
  private final int ticksPerSecond;
  private final boolean withOffset;
  private final NumberVector numbers = new NumberVector();
  private final TextVector texts = new TextVector();

  /**
   * @param nanoseconds whether the column is a TIMESTAMP_NS, in place of {@link #sql}
   * @param withOffset whether its timestamps are instants in UTC
   */
  ColumnValues(HiveType type, boolean nanoseconds, boolean withOffset) {
    this.type = type;
    this.number = ColumnBuffer.isNumber(type);
    this.integral = type.isIntegral();
    this.ticksPerSecond = nanoseconds ? NANOS_PER_SECOND : MICROS_PER_SECOND;
    this.withOffset = withOffset;
  }

  /** What to select for a value. */
  static String sql(String value, HiveType type) {
    if (type == Primitive.TIMESTAMPLOCALTZ) {
      return StoredTime.inMicroseconds(value);
    }
    return type.isComplex() ? JsonSql.of(value, type) : Carrier.of(value, type);
  }

  void open(InputChunk chunk, int column) {
    if (number) {
      numbers.open(chunk, column);
    } else {
      texts.open(chunk, column);
    }
  }

  @Nullable Object get(int row) {
    if (number) {
      return numbers.isNull(row) ? null : fromNumber(row);
    }
    String text = texts.string(row);
    if (text == null) {
      return null;
    } else if (type instanceof DecimalType) {
      return new BigDecimal(text);
    }
    return withBytes(type.isComplex() ? JsonValues.parse(text).orElse(text) : text, type);
  }

  private Object fromNumber(int row) {
    long word = numbers.getLong(row);
    if (integral) {
      return word;
    } else if (type instanceof DecimalType decimal) {
      return BigDecimal.valueOf(word, decimal.scale());
    } else if (type == Primitive.DOUBLE) {
      return numbers.getDouble(row);
    } else if (type == Primitive.FLOAT) {
      return (float) numbers.getDouble(row);
    } else if (type == Primitive.BOOLEAN) {
      return word != 0;
    } else if (type == Primitive.DATE) {
      return LocalDate.ofEpochDay(word);
    }
    int nanos = Math.floorMod(word, ticksPerSecond) * (NANOS_PER_SECOND / ticksPerSecond);
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(Math.floorDiv(word, ticksPerSecond), nanos, ZoneOffset.UTC);
    return withOffset ? time.atOffset(ZoneOffset.UTC) : time;
  }

  /** Binary data crosses as Base64. */
  private static @Nullable Object withBytes(@Nullable Object value, HiveType type) {
    if (value instanceof String text) {
      return type == Primitive.BINARY ? Base64.getDecoder().decode(text) : text;
    } else if (value instanceof List<?> list && type instanceof ArrayType array) {
      return list.stream().map(element -> withBytes(element, array.element())).toList();
    } else if (value instanceof Map<?, ?> object) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      object.forEach(
          (key, member) -> copy.put(key, withBytes(member, memberType(type, copy.size()))));
      return copy;
    }
    return value;
  }

  private static HiveType memberType(HiveType type, int index) {
    return type instanceof StructType struct
        ? struct.fields().get(index).type()
        : ((MapType) type).value();
  }
}
