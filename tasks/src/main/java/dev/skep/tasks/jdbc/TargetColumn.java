package dev.skep.tasks.jdbc;

import dev.skep.formats.value.BadValue;
import dev.skep.formats.value.Values;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A column of an export's target table. It refuses a value that the database would silently round.
 *
 * @param replacesNull whether the database would replace a NULL with a new key or the current time
 */
record TargetColumn(
    DatabaseTransaction link,
    String name,
    int jdbcType,
    String typeName,
    int precision,
    int scale,
    boolean replacesNull,
    @Nullable SqliteColumn sqlite,
    @Nullable DeclaredType declared) {
  /** The largest scale of MySQL's FLOAT(M,D). A larger one means that none was declared. */
  private static final int MYSQL_FIXED_PLACES = 30;

  /** The first year that MySQL's YEAR does not read as a two-digit abbreviation. */
  private static final BigDecimal FIRST_FULL_YEAR = BigDecimal.valueOf(100);

  static TargetColumn of(
      ResultSetMetaData columns,
      int index,
      DatabaseTransaction link,
      Map<String, DeclaredType> declared)
      throws SQLException {
    String name = columns.getColumnLabel(index);
    String typeName = String.valueOf(columns.getColumnTypeName(index)).toUpperCase(Locale.ROOT);
    SqliteColumn sqlite =
        link.vendor == Vendor.SQLITE
            ? SqliteColumn.of(link, columns.getTableName(index), name)
            : null;
    boolean filledByMysql =
        link.vendor == Vendor.MYSQL
            && (columns.isAutoIncrement(index)
                || (typeName.equals("TIMESTAMP")
                    && columns.isNullable(index) == ResultSetMetaData.columnNoNulls));
    return new TargetColumn(
        link,
        name,
        columns.getColumnType(index),
        typeName,
        columns.getPrecision(index),
        DecimalDigits.scale(columns, index),
        sqlite != null ? sqlite.rowId() : filledByMysql,
        sqlite,
        declared.get(name));
  }

  static String names(List<TargetColumn> columns) throws SQLException {
    StringJoiner names = new StringJoiner(", ");
    for (TargetColumn column : columns) {
      names.add(column.link.quoted(column.name));
    }
    return names.toString();
  }

  /** Whether it is a plain integer column. MySQL's YEAR reads the text '0' as 2000. */
  boolean holdsIntegers() {
    return switch (jdbcType) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> !typeName.equals("YEAR");
      default -> false;
    };
  }

  /** Binds a value that {@link #checked} gave. */
  void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
    if (value == null) {
      statement.setNull(index, link.vendor == Vendor.OTHER ? jdbcType : Types.NULL);
    } else if (value instanceof String text) {
      statement.setString(index, text);
    } else {
      statement.setObject(index, value);
    }
  }

  /** What to send so that the column holds the given value. Throws if nothing would do. */
  @Nullable Object checked(@Nullable Object given) throws SQLException {
    if (given == null) {
      if (replacesNull) {
        throw new BadValue(name, "NULL", "would be replaced by a value of the database's own");
      }
      return null;
    }
    Object value = declared != null ? given : sqlite != null ? sqlite.exact(given) : exact(given);
    if (declared == null && (value instanceof Long || value instanceof BigDecimal)) {
      return value;
    }
    Object sent = sent(value);
    if (sent instanceof String text) {
      if (link.vendor == Vendor.POSTGRESQL && text.indexOf(0) >= 0) {
        throw new BadValue(name, text, "holds the character NUL, which PostgreSQL cannot store");
      } else if (declared != null) {
        declared.requireExact(name, text, link);
      }
    }
    return sent;
  }

  private Object sent(Object value) {
    if (value instanceof String) {
      return value;
    } else if (jdbcType == Types.ARRAY && value instanceof List) {
      return arrayText(value);
    } else if (declared != null || value instanceof List || value instanceof Map) {
      // MySQL would read a number as a position in an ENUM or SET.
      return Values.text(value);
    } else if (value instanceof Temporal time && link.vendor != Vendor.OTHER) {
      // As text, so that no driver shifts it by the JVM's zone.
      return Values.text(inSessionZone(time));
    }
    return value instanceof Float number ? Double.valueOf(Values.text(number)) : value;
  }

  /** MySQL reads a TIMESTAMP, but not a DATETIME, in the session's zone. */
  private Temporal inSessionZone(Temporal time) {
    if (link.vendor != Vendor.MYSQL || jdbcType != Types.TIMESTAMP) {
      return time;
    }
    ZoneId zone = link.pipelineZone();
    boolean instant = typeName.equals("TIMESTAMP");
    if (time instanceof OffsetDateTime given) {
      // MariaDB takes no offset, so it gets a clock's reading, which must name one instant.
      ZonedDateTime shown = given.atZoneSameInstant(instant ? link.sessionZone : zone);
      if (!shown.equals(shown.withEarlierOffsetAtOverlap())) {
        throw new BadValue(
            name, Values.text(time), "is in the hour that " + shown.getZone() + " repeats");
      }
      return shown.toLocalDateTime();
    } else if (time instanceof LocalDateTime local && instant) {
      if (zone.getRules().getValidOffsets(local).isEmpty()) {
        throw new BadValue(name, Values.text(time), "is in the hour that " + zone + " skips");
      }
      return local.atZone(zone).withZoneSameInstant(link.sessionZone).toLocalDateTime();
    }
    return time;
  }

  static String arrayText(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(TargetColumn::arrayText).collect(Collectors.joining(",", "{", "}"));
    }
    return value == null ? "NULL" : '"' + Values.text(value).replaceAll("[\"\\\\]", "\\\\$0") + '"';
  }

  /** What to bind so that a server's column holds this value. */
  private Object exact(Object value) {
    if (!fits(value, jdbcType)) {
      throw new BadValue(name, Values.text(value), "would be rounded by the type " + typeName);
    } else if (!(value instanceof Double || value instanceof Float)) {
      return value;
    }
    boolean decimal = jdbcType == Types.NUMERIC || jdbcType == Types.DECIMAL;
    boolean mysql = link.vendor == Vendor.MYSQL;
    boolean text = mysql && (jdbcType == Types.CHAR || jdbcType == Types.VARCHAR);
    if (mysql && !Double.isFinite(((Number) value).doubleValue())) {
      throw new BadValue(name, Values.text(value), "is no number that MySQL has");
    }
    // PostgreSQL keeps 15 digits of a double in a NUMERIC, and MySQL those that fit in a VARCHAR.
    BigDecimal number = decimal || text ? Values.number(value) : null;
    return number == null ? value : number.stripTrailingZeros();
  }

  private boolean fits(Object value, int type) {
    return switch (type) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT ->
          Exactness.hasPlaces(value, 0) && !isShortYear(value);
      case Types.NUMERIC, Types.DECIMAL ->
          // Oracle reports the scale -127 for a floating-point NUMBER.
          precision == 0 || scale == -127 || Exactness.hasPlaces(value, scale);
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> fitsFloating(value, type);
      case Types.DATE -> Exactness.hasNoTimeOfDay(value);
      case Types.TIME -> !(value instanceof Temporal) && Exactness.isTime(value, scale, isZoned());
      case Types.TIMESTAMP -> Exactness.isTime(value, scale, isZoned());
      case Types.VARCHAR -> !losesSpaces(value);
      case Types.ARRAY -> !(value instanceof List<?> list) || elementsFit(list);
      default -> true;
    };
  }

  private boolean isShortYear(Object value) {
    BigDecimal year = typeName.equals("YEAR") ? Exactness.number(value) : null;
    return year != null && year.signum() > 0 && year.compareTo(FIRST_FULL_YEAR) < 0;
  }

  private boolean fitsFloating(Object value, int type) {
    if (typeName.equals("MONEY")) {
      return Exactness.hasPlaces(value, 2);
    }
    boolean fixed = link.vendor == Vendor.MYSQL && scale <= MYSQL_FIXED_PLACES;
    return Exactness.isFloating(value, type == Types.REAL)
        && (!fixed || Exactness.hasPlaces(value, scale));
  }

  /** Other databases convert or refuse a time with an offset. */
  private boolean isZoned() {
    return link.vendor != Vendor.POSTGRESQL || typeName.endsWith("TZ");
  }

  /**
   * Whether the database would silently cut trailing spaces. It rejects any other text that is too
   * long.
   */
  private boolean losesSpaces(Object value) {
    return value instanceof String text
        && precision > 0
        && text.endsWith(" ")
        && text.codePointCount(0, text.length()) > precision;
  }

  /** PostgreSQL's driver gives an array the precision and scale of its elements. */
  private boolean elementsFit(List<?> list) {
    int type =
        switch (typeName) {
          case "_NUMERIC" -> Types.NUMERIC;
          case "_FLOAT4" -> Types.REAL;
          case "_FLOAT8" -> Types.DOUBLE;
          case "_DATE" -> Types.DATE;
          case "_TIME", "_TIMETZ" -> Types.TIME;
          case "_TIMESTAMP", "_TIMESTAMPTZ" -> Types.TIMESTAMP;
          case "_VARCHAR" -> Types.VARCHAR;
          default -> Types.OTHER;
        };
    for (Object element : list) {
      if (element != null && !fits(element, element instanceof List ? Types.ARRAY : type)) {
        return false;
      }
    }
    return true;
  }
}
