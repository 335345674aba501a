package dev.skep.cluster.translation;

import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.metastore.StoredTable.Field;
import dev.skep.cluster.sparksql.SparkLiterals;
import dev.skep.cluster.sparksql.TextValues;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.tree.RowFormat;
import dev.skep.hiveql.tree.StoredAs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Text tables, which Spark reads and writes with Hive 2.3's SerDe. */
public final class TextTables {
  static final String SERDE = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
  private static final String ITEM_DELIMITER = "collection.delim";

  /** The property's name until Hive 3 corrected it. */
  private static final String OLD_ITEM_DELIMITER = "colelction.delim";

  private TextTables() {}

  /** ROW FORMAT as properties that both versions read. Spark's parser drops NULL DEFINED AS. */
  static String rowFormat(RowFormat format) {
    Map<String, String> properties = properties(format);
    return "ROW FORMAT SERDE "
        + Quoting.string(Objects.requireNonNullElse(format.serde(), SERDE))
        + (properties.isEmpty()
            ? ""
            : " WITH SERDEPROPERTIES " + SparkLiterals.properties(properties));
  }

  /**
   * The properties of the text that a statement's clauses ask for. Empty for a format that keeps a
   * map's order.
   */
  static Optional<Map<String, String>> serdeOf(
      @Nullable RowFormat format, @Nullable StoredAs storedAs) {
    String serde = format == null ? null : format.serde();
    boolean isText = serde == null ? isText(storedAs) : serde.equals(SERDE);
    if (storedAs instanceof StoredAs.Named named && named.name().equals("avro")) {
      return Optional.of(TextValues.AVRO);
    }
    return isText ? Optional.of(format == null ? Map.of() : properties(format)) : Optional.empty();
  }

  static boolean isText(@Nullable StoredAs storedAs) {
    return !(storedAs instanceof StoredAs.Named named)
        || named.name().equals("textfile")
        || named.name().equals("sequencefile");
  }

  private static Map<String, String> properties(RowFormat format) {
    Map<String, String> properties = new HashMap<>(format.properties());
    if (properties.containsKey(ITEM_DELIMITER)) {
      properties.put(OLD_ITEM_DELIMITER, properties.get(ITEM_DELIMITER));
    }
    return properties;
  }

  /** Refuses a table whose arrays, maps or structs Spark would split otherwise than Hive. */
  public static void requireReadable(StoredTable table, List<Field> columns, Position position) {
    Map<String, String> properties = table.details().properties();
    String delimiter = properties.getOrDefault(ITEM_DELIMITER, "\2");
    if (properties.containsKey(ITEM_DELIMITER)
        && !delimiter.equals(properties.getOrDefault(OLD_ITEM_DELIMITER, "\2"))
        && columns.stream().anyMatch(field -> field.type().isComplex())) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          position,
          "Spark ignores the %s of %s. Give it the older name too: ALTER TABLE %2$s SET SERDEPROPERTIES ('%s' = %s)."
              .formatted(
                  ITEM_DELIMITER, table.name(), OLD_ITEM_DELIMITER, Quoting.string(delimiter)));
    }
  }

  /** As {@link #serdeOf(RowFormat, StoredAs)}, for a table. */
  public static Optional<Map<String, String>> serdeOf(StoredTable table) {
    return table
        .textSerde()
        .or(
            () ->
                table
                    .details()
                    .fact("Serde Library")
                    .filter(serde -> serde.endsWith(".AvroSerDe"))
                    .map(serde -> TextValues.AVRO));
  }
}
