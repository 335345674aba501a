package dev.skep.cluster.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.RowSink;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.parser.TypeNames;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hive.jdbc.HiveBaseResultSet;
import org.jspecify.annotations.Nullable;

/** Reads a JDBC result as the text that the server sent. */
record HiveRows(ResultSet result) {
  /** For a nested column, {@code type} is only its kind, such as {@code array}. */
  record Heading(String name, String type) {}

  List<Heading> headings() throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    List<Heading> headings = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      String type = columns.getColumnTypeName(i);
      String size =
          switch (type) {
            case "decimal" -> "(" + columns.getPrecision(i) + "," + columns.getScale(i) + ")";
            case "char", "varchar" -> "(" + columns.getPrecision(i) + ")";
            default -> "";
          };
      headings.add(new Heading(columns.getColumnName(i), type + size));
    }
    return headings;
  }

  void sendTo(RowSink sink) throws SQLException {
    List<Heading> headings = headings();
    sink.begin(
        headings.stream()
            .map(heading -> new Column(heading.name(), TypeNames.parseOrText(heading.type())))
            .toList());
    try {
      // The driver's getters pass times through java.sql.Timestamp, which moves those that the
      // machine's zone skips, and dates before 1582.
      Field current = HiveBaseResultSet.class.getDeclaredField("row");
      current.setAccessible(true);
      while (result.next()) {
        Object[] values = (Object[]) current.get(result);
        List<@Nullable String> row = new ArrayList<>(values.length);
        for (int i = 0; i < headings.size(); i++) {
          row.add(text(values[i], headings.get(i).type()));
        }
        sink.row(row);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This is not the Hive driver that Skep was built with", e);
    }
    sink.end();
  }

  private static @Nullable String text(@Nullable Object value, String type) {
    if (value == null) {
      return null;
    } else if (value instanceof byte[] bytes) {
      return new String(bytes, UTF_8);
    } else if (type.equals("float")) {
      return Float.toString(((Number) value).floatValue());
    }
    String text = value.toString();
    return type.startsWith("decimal") ? new BigDecimal(text).toPlainString() : text;
  }
}
