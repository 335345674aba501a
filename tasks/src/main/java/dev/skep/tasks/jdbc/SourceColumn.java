package dev.skep.tasks.jdbc;

import dev.skep.formats.Rows.Heading;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.ArrayType;
import dev.skep.hiveql.type.HiveType.DecimalType;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column of a query's result: its Hive type, and how to get its values exactly. None depends on
 * the JVM's time zone.
 */
record SourceColumn(Heading heading, Getter getter) {
  /** For a NUMERIC whose digits the database does not limit. */
  private static final DecimalType UNLIMITED = new DecimalType(DecimalType.MAX_PRECISION, 18);

  @FunctionalInterface
  interface Getter {
    @Nullable Object get(ResultSet row, int index) throws SQLException;
  }

  static SourceColumn of(ResultSetMetaData columns, int index, Link link) throws SQLException {
    String name = columns.getColumnLabel(index);
    String typeName = String.valueOf(columns.getColumnTypeName(index)).toUpperCase(Locale.ROOT);
    int precision = columns.getPrecision(index);
    int scale = columns.getScale(index);
    if (link.vendor == Vendor.SQLITE) {
      boolean ofTable = !columns.getTableName(index).isEmpty();
      Optional<HiveType> type = ofTable ? sqliteType(typeName, precision, scale) : Optional.empty();
      return new SourceColumn(new Heading(name, type), SourceColumn::sqliteValue);
    }
    HiveType type = hiveType(columns.getColumnType(index), typeName, precision, scale);
    return new SourceColumn(new Heading(name, Optional.of(type)), getter(type, typeName, link));
  }

  private static HiveType hiveType(int jdbcType, String name, int precision, int scale) {
    boolean unsigned = name.contains("UNSIGNED");
    return switch (jdbcType) {
      case Types.BOOLEAN -> Primitive.BOOLEAN;
      case Types.BIT -> precision <= 1 ? Primitive.BOOLEAN : Primitive.BINARY;
      case Types.TINYINT, Types.SMALLINT -> Primitive.INT;
      case Types.INTEGER -> unsigned ? Primitive.BIGINT : Primitive.INT;
      case Types.BIGINT ->
          unsigned && name.startsWith("BIGINT") ? decimal(20, 0) : Primitive.BIGINT;
      case Types.REAL -> Primitive.FLOAT;
      case Types.FLOAT, Types.DOUBLE -> name.equals("MONEY") ? Primitive.STRING : Primitive.DOUBLE;
      case Types.NUMERIC, Types.DECIMAL -> decimal(precision, scale);
      case Types.DATE -> Primitive.DATE;
      case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> Primitive.TIMESTAMP;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Primitive.BINARY;
      case Types.ARRAY -> new ArrayType(elementType(name));
      default -> Primitive.STRING;
    };
  }

  /** By PostgreSQL's names. */
  private static HiveType elementType(String arrayName) {
    return switch (arrayName) {
      case "_BOOL" -> Primitive.BOOLEAN;
      case "_INT2", "_INT4" -> Primitive.INT;
      case "_INT8" -> Primitive.BIGINT;
      case "_FLOAT4", "_FLOAT8" -> Primitive.DOUBLE;
      default -> Primitive.STRING;
    };
  }

  private static DecimalType decimal(int precision, int scale) {
    if (precision <= 0 || scale < 0) {
      return UNLIMITED;
    }
    int kept = Math.min(Math.max(precision, scale), DecimalType.MAX_PRECISION);
    return new DecimalType(kept, Math.min(scale, kept));
  }

  /** By the rules of affinity. Any other declaration binds no value, so the values must tell. */
  private static Optional<HiveType> sqliteType(String declared, int precision, int scale) {
    if (declared.contains("INT")) {
      return Optional.of(Primitive.BIGINT);
    } else if (declared.matches(".*(CHAR|CLOB|TEXT).*")) {
      return Optional.of(Primitive.STRING);
    } else if (declared.matches(".*(REAL|FLOA|DOUB).*")) {
      return Optional.of(Primitive.DOUBLE);
    } else if (declared.startsWith("BOOL")) {
      return Optional.of(Primitive.BOOLEAN);
    }
    boolean exact = declared.matches("DECIMAL|NUMERIC") && precision > 0;
    return exact ? Optional.of(decimal(precision, scale)) : Optional.empty();
  }

  private static @Nullable Object sqliteValue(ResultSet row, int index) throws SQLException {
    Object value = row.getObject(index);
    return value instanceof Integer small ? Long.valueOf(small) : value;
  }

  private static Getter getter(HiveType type, String name, Link link) {
    if (type == Primitive.DATE || type == Primitive.TIMESTAMP) {
      return timeGetter(type, name, link);
    } else if (type.isIntegral()) {
      return (row, index) -> unlessNull(row.getLong(index), row);
    } else if (type instanceof DecimalType) {
      // PostgreSQL's NUMERIC may be NaN.
      return link.vendor == Vendor.POSTGRESQL ? ResultSet::getObject : ResultSet::getBigDecimal;
    } else if (type == Primitive.BOOLEAN) {
      return (row, index) -> unlessNull(row.getBoolean(index), row);
    } else if (type == Primitive.FLOAT) {
      return (row, index) -> unlessNull(row.getFloat(index), row);
    } else if (type == Primitive.DOUBLE) {
      return (row, index) -> unlessNull(row.getDouble(index), row);
    } else if (type instanceof ArrayType) {
      return SourceColumn::list;
    }
    return type == Primitive.BINARY ? ResultSet::getBytes : ResultSet::getString;
  }

  private static Getter timeGetter(HiveType type, String name, Link link) {
    if (link.vendor == Vendor.MYSQL) {
      Optional<ZoneOffset> offset =
          name.equals("TIMESTAMP") && link.sessionZone instanceof ZoneOffset fixed
              ? Optional.of(fixed)
              : Optional.empty();
      return type == Primitive.DATE ? ResultSet::getString : mysqlTime(offset);
    } else if (type == Primitive.DATE) {
      return (row, index) -> row.getObject(index, LocalDate.class);
    }
    Class<?> wanted =
        name.matches("TIMESTAMPTZ|DATETIMEOFFSET|.*WITH (LOCAL )?TIME ZONE")
            ? OffsetDateTime.class
            : LocalDateTime.class;
    return (row, index) -> row.getObject(index, wanted);
  }

  /** Even as a string, MariaDB's driver would pass it through the JVM's zone. */
  private static Getter mysqlTime(Optional<ZoneOffset> offset) {
    GregorianCalendar utc = GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
    return (row, index) -> {
      Timestamp time = row.getTimestamp(index, utc);
      if (time == null) {
        // Drivers also give NULL for 0000-00-00, which is a value to reject.
        return row.getString(index);
      }
      LocalDateTime shown = LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC);
      return offset.isPresent() ? shown.atOffset(offset.get()) : shown;
    };
  }

  private static @Nullable Object unlessNull(Object value, ResultSet row) throws SQLException {
    return row.wasNull() ? null : value;
  }

  private static @Nullable Object list(ResultSet row, int index) throws SQLException {
    Array array = row.getArray(index);
    if (array == null) {
      return null;
    }
    List<@Nullable Object> elements = new ArrayList<>();
    try (ResultSet each = array.getResultSet()) {
      while (each.next()) {
        Object element = each.getObject(2);
        boolean plain = element instanceof Number || element instanceof Boolean;
        elements.add(
            element instanceof Array ? list(each, 2) : plain ? element : each.getString(2));
      }
    }
    return elements;
  }
}
