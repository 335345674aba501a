package dev.skep.tasks.jdbc;

import dev.skep.formats.TypedRows.Heading;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A column of a query's result: its Hive type, and how to read its values exactly, whatever the
 * JVM's time zone.
 *
 * @param declared absent if only the values can tell the type
 * @param open present if the values may need another type than the declared one
 * @param shortening what {@code getter} does to a decimal that may be a quotient
 */
record SourceColumn(
    String name,
    String typeName,
    Optional<HiveType> declared,
    Optional<OpenType> open,
    UnaryOperator<BigDecimal> shortening,
    Getter getter) {
  @FunctionalInterface
  interface Getter {
    @Nullable Object get(ResultSet row, int index) throws SQLException;
  }

  /**
   * @param target the decimal type that the values go into, if that is known
   */
  static SourceColumn of(
      ResultSetMetaData columns, int index, DatabaseTransaction link, Optional<DecimalType> target)
      throws SQLException {
    String name = columns.getColumnLabel(index);
    String typeName = String.valueOf(columns.getColumnTypeName(index)).toUpperCase(Locale.ROOT);
    int precision = columns.getPrecision(index);
    DecimalDigits digits = DecimalDigits.declared(columns, index);
    if (link.vendor == Vendor.SQLITE) {
      String table = columns.getTableName(index);
      boolean declared =
          !table.isEmpty()
              && !(typeName.matches("INTEGER|FLOAT")
                  && SqliteColumn.mayBeUntyped(link, table, name));
      Optional<HiveType> type =
          declared ? sqliteType(typeName, precision, digits) : Optional.empty();
      return new SourceColumn(
          name,
          typeName,
          type,
          type.flatMap(known -> open(known, digits)),
          UnaryOperator.identity(),
          SourceColumn::sqliteValue);
    }
    HiveType type = hiveType(columns.getColumnType(index), typeName, precision, digits);
    Optional<OpenType> open = open(type, digits);
    int scale = columns.getScale(index);
    Getter getter =
        link.vendor == Vendor.MYSQL && typeName.equals("TIME") && scale > 0 && !link.isConnectorJ()
            ? (row, at) -> MysqlTimes.span(row, at, scale)
            : getter(type, typeName, link);
    int places = target.map(DecimalType::scale).orElse(0);
    UnaryOperator<BigDecimal> shortening = UnaryOperator.identity();
    if (type instanceof DecimalType
        && open.isPresent()
        && places >= DecimalDigits.USUAL_PLACES
        && isComputed(columns.getTableName(index), link)) {
      shortening = number -> DecimalDigits.shortenQuotient(number, places);
      getter = shortened(getter, shortening);
    }
    return new SourceColumn(name, typeName, Optional.of(type), open, shortening, getter);
  }

  Heading heading() {
    return new Heading(name, open.map(OpenType::type).or(() -> declared));
  }

  private static Optional<OpenType> open(HiveType type, DecimalDigits digits) {
    if (type instanceof ArrayType array) {
      return Optional.of(new OpenType.AnyDimensions(array.element()));
    }
    return type instanceof DecimalType && !digits.fitHive()
        ? Optional.of(new OpenType.WideDecimal(digits))
        : Optional.empty();
  }

  /**
   * Whether a column comes from an expression or, in PostgreSQL, from a view, and not straight from
   * a table.
   */
  private static boolean isComputed(@Nullable String table, DatabaseTransaction link)
      throws SQLException {
    if (table == null || table.isEmpty()) {
      // Other drivers may name no table for any column.
      return link.vendor != Vendor.OTHER;
    }
    String isView = "SELECT bool_and(relkind IN ('v', 'm')) FROM pg_class WHERE relname = ?";
    return link.vendor == Vendor.POSTGRESQL && link.isTrue(isView, table);
  }

  private static Getter shortened(Getter exact, UnaryOperator<BigDecimal> shortening) {
    return (row, index) -> {
      Object value = exact.get(row, index);
      return value instanceof BigDecimal number ? shortening.apply(number) : value;
    };
  }

  private static HiveType hiveType(int jdbcType, String name, int precision, DecimalDigits digits) {
    boolean unsigned = name.contains("UNSIGNED");
    return switch (jdbcType) {
      case Types.BOOLEAN -> Primitive.BOOLEAN;
      case Types.BIT -> precision <= 1 ? Primitive.BOOLEAN : Primitive.BINARY;
      case Types.TINYINT, Types.SMALLINT -> Primitive.INT;
      case Types.INTEGER -> unsigned ? Primitive.BIGINT : Primitive.INT;
      case Types.BIGINT ->
          unsigned && name.startsWith("BIGINT") ? new DecimalType(20, 0) : Primitive.BIGINT;
      case Types.REAL -> Primitive.FLOAT;
      case Types.FLOAT, Types.DOUBLE -> name.equals("MONEY") ? Primitive.STRING : Primitive.DOUBLE;
      case Types.NUMERIC, Types.DECIMAL -> digits.type(DecimalDigits.NONE);
      case Types.DATE -> Primitive.DATE;
      case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> Primitive.TIMESTAMP;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Primitive.BINARY;
      case Types.ARRAY -> new ArrayType(elementType(name));
      default -> Primitive.STRING;
    };
  }

  /** The element type of an array type with this PostgreSQL name. */
  private static HiveType elementType(String arrayName) {
    return switch (arrayName) {
      case "_BOOL" -> Primitive.BOOLEAN;
      case "_INT2", "_INT4" -> Primitive.INT;
      case "_INT8" -> Primitive.BIGINT;
      case "_FLOAT4", "_FLOAT8" -> Primitive.DOUBLE;
      default -> Primitive.STRING;
    };
  }

  /**
   * Maps a declared type by SQLite's affinity rules. Empty if the declaration does not constrain
   * the values, which then decide the type.
   */
  private static Optional<HiveType> sqliteType(
      String declared, int precision, DecimalDigits digits) {
    return switch (SqliteColumn.Affinity.of(declared)) {
      case INTEGER -> Optional.of(Primitive.BIGINT);
      case TEXT -> Optional.of(Primitive.STRING);
      case REAL -> Optional.of(Primitive.DOUBLE);
      case BLOB -> Optional.empty();
      case NUMERIC -> {
        if (declared.startsWith("BOOL")) {
          yield Optional.of(Primitive.BOOLEAN);
        }
        boolean exact = declared.matches("DECIMAL|NUMERIC") && precision > 0;
        yield exact ? Optional.of(digits.type(DecimalDigits.NONE)) : Optional.empty();
      }
    };
  }

  private static @Nullable Object sqliteValue(ResultSet row, int index) throws SQLException {
    Object value = row.getObject(index);
    return value instanceof Integer small ? Long.valueOf(small) : value;
  }

  private static Getter getter(HiveType type, String name, DatabaseTransaction link) {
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

  private static Getter timeGetter(HiveType type, String name, DatabaseTransaction link) {
    if (link.vendor == Vendor.MYSQL) {
      Optional<ZoneOffset> offset =
          name.equals("TIMESTAMP") && link.sessionZone instanceof ZoneOffset fixed
              ? Optional.of(fixed)
              : Optional.empty();
      return type == Primitive.DATE
          ? MysqlTimes::date
          : (row, index) -> MysqlTimes.time(row, index, offset);
    } else if (type == Primitive.DATE) {
      return (row, index) -> row.getObject(index, LocalDate.class);
    }
    Class<?> wanted =
        name.matches("TIMESTAMPTZ|DATETIMEOFFSET|.*WITH (LOCAL )?TIME ZONE")
            ? OffsetDateTime.class
            : LocalDateTime.class;
    return (row, index) -> row.getObject(index, wanted);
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
