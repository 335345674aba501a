package dev.skep.tasks.clean;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * A row as a JSON object, in HiveQL that Hive 4, which has no to_json, can run for plain columns.
 */
final class RowJson {
  private static final List<Map.Entry<String, String>> ESCAPES =
      List.of(
          Map.entry("\\", "\\\\"),
          Map.entry("\"", "\\\""),
          Map.entry("\n", "\\n"),
          Map.entry("\r", "\\r"),
          Map.entry("\t", "\\t"));

  private RowJson() {}

  /** {@code mayHold} tells whether a column's values may have a character that needs an escape. */
  static String of(List<Column> columns, BiPredicate<Column, String> mayHold) {
    List<String> parts = new ArrayList<>();
    for (Column column : columns) {
      String key = column.name();
      for (Map.Entry<String, String> escape : ESCAPES) {
        key = key.replace(escape.getKey(), escape.getValue());
      }
      parts.add(Quoting.string((parts.isEmpty() ? "{\"" : ",\"") + key + "\":"));
      parts.add("coalesce(" + value(column, mayHold) + ", 'null')");
    }
    return parts.isEmpty() ? "'{}'" : "concat(" + String.join(", ", parts) + ", '}')";
  }

  private static String value(Column column, BiPredicate<Column, String> mayHold) {
    HiveType type = column.type();
    String text = Quoting.name(column.name());
    if (type.isComplex()) {
      return "to_json(" + text + ")";
    } else if (type != Primitive.STRING) {
      text = type == Primitive.BINARY ? "base64(" + text + ")" : "CAST(" + text + " AS STRING)";
    }
    if (type == Primitive.BOOLEAN) {
      return "lower(" + text + ")";
    }
    if (type.isNumeric()) {
      return text;
    }
    for (Map.Entry<String, String> escape : ESCAPES) {
      if (type.isText() && mayHold.test(column, escape.getKey())) {
        text =
            "replace(%s, %s, %s)"
                .formatted(
                    text, Quoting.string(escape.getKey()), Quoting.string(escape.getValue()));
      }
    }
    return "concat('\"', " + text + ", '\"')";
  }
}
