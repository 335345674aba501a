package dev.skep.tasks.jdbc;

import dev.skep.formats.value.BadValue;
import dev.skep.formats.value.Values;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A column of a table that is exported to. Databases round without a word; this refuses to. */
record TargetColumn(String name, int jdbcType, String typeName, int precision, int scale) {
  static TargetColumn of(ResultSetMetaData columns, int index) throws SQLException {
    return new TargetColumn(
        columns.getColumnLabel(index),
        columns.getColumnType(index),
        String.valueOf(columns.getColumnTypeName(index)).toUpperCase(Locale.ROOT),
        columns.getPrecision(index),
        columns.getScale(index));
  }

  /**
   * @param zone the one that timestamps are in
   */
  void bind(PreparedStatement insert, int index, @Nullable Object value, Link link, ZoneId zone)
      throws SQLException {
    // SQLite keeps any value in any column.
    if (value != null && link.vendor != Vendor.SQLITE) {
      requireFit(value);
    }
    if (value == null) {
      insert.setNull(index, link.vendor == Vendor.OTHER ? jdbcType : Types.NULL);
    } else if (value instanceof List<?> list && jdbcType == Types.ARRAY) {
      insert.setString(index, arrayText(list));
    } else if (value instanceof List || value instanceof Map) {
      insert.setString(index, Values.text(value));
    } else if (value instanceof Temporal time && link.vendor != Vendor.OTHER) {
      // As text, which no driver shifts by the JVM's zone.
      insert.setString(index, Values.text(inSessionZone(time, link, zone)));
    } else if (value instanceof Float number) {
      insert.setObject(index, Double.valueOf(Values.text(number)));
    } else {
      insert.setObject(index, value);
    }
  }

  /** MySQL takes the text for a TIMESTAMP, unlike that for a DATETIME, as in its session's zone. */
  private Temporal inSessionZone(Temporal time, Link link, ZoneId zone) {
    return time instanceof LocalDateTime local
            && typeName.equals("TIMESTAMP")
            && !link.sessionZone.equals(zone)
        ? local.atZone(zone).withZoneSameInstant(link.sessionZone).toLocalDateTime()
        : time;
  }

  private static String arrayText(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(TargetColumn::arrayText).collect(Collectors.joining(",", "{", "}"));
    }
    return value == null ? "NULL" : '"' + Values.text(value).replaceAll("[\"\\\\]", "\\\\$0") + '"';
  }

  private void requireFit(Object value) {
    boolean fits =
        switch (jdbcType) {
          case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> hasPlaces(value, 0);
          case Types.NUMERIC, Types.DECIMAL -> precision == 0 || hasPlaces(value, scale);
          case Types.DATE ->
              !(value instanceof LocalDateTime time)
                  || time.toLocalTime().equals(LocalTime.MIDNIGHT);
          case Types.TIMESTAMP ->
              !(value instanceof LocalDateTime time)
                  || hasPlaces(BigDecimal.valueOf(time.get(ChronoField.NANO_OF_SECOND), 9), scale);
          default -> true;
        };
    if (!fits) {
      throw new BadValue(name, Values.text(value), "would be rounded by the type " + typeName);
    }
  }

  private static boolean hasPlaces(Object value, int places) {
    BigDecimal number = value instanceof Long ? null : Values.number(value);
    return number == null || number.stripTrailingZeros().scale() <= places;
  }
}
