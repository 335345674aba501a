package dev.skep.embedded.metastore.mapping;

import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.Position;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Recognizes what other programs keep in a metastore and Skep would misread or damage. Each reason
 * is the end of a sentence that starts with the table's name.
 */
public final class ForeignTables {
  private static final String SPARK_PROVIDER = "spark.sql.sources.provider";

  private ForeignTables() {}

  /** Why a table, view or partition cannot be read. */
  static Optional<String> unreadable(MetastoreObject object) {
    Map<String, String> given = object.parameters();
    String input = Objects.toString(object.storage().getInputFormat(), "");
    if (given.containsKey("presto_view")) {
      return Optional.of("is a view in Trino's SQL");
    } else if (given.keySet().stream().anyMatch(key -> key.startsWith("view.query.out."))
        && object.name().isTable()
        && object.table().isSetViewOriginalText()
        && !ViewMapping.isOwn(object)) {
      return Optional.of("is a view in Spark's SQL");
    } else if (given.getOrDefault("table_type", "").matches("(?i)iceberg|delta|paimon")) {
      return Optional.of("is in the " + given.get("table_type") + " format");
    } else if (given.containsKey("storage_handler")) {
      return Optional.of("is kept by the storage handler " + given.get("storage_handler"));
    } else if (input.matches("(?i).*(hoodie|symlink).*")) {
      return Optional.of("is read by " + input + ", which chooses its own files");
    } else if (Boolean.parseBoolean(given.get("is_archived"))) {
      return Optional.of("is archived");
    }
    return isDataSource(object) ? unreadableDataSource(object) : Optional.empty();
  }

  /** Spark describes a table in Hive's terms too, but only if Hive can read it. */
  private static Optional<String> unreadableDataSource(MetastoreObject table) {
    String provider = table.parameters().getOrDefault(SPARK_PROVIDER, "").toLowerCase(Locale.ROOT);
    String input = Objects.toString(table.storage().getInputFormat(), "").toLowerCase(Locale.ROOT);
    String path = StorageMapping.serdeProperties(table.storage()).get(MetastoreObject.SPARK_PATH);
    if (!Set.of("parquet", "orc", "avro").contains(provider) || !input.contains(provider)) {
      return Optional.of(
          "is a Spark table (USING "
              + provider
              + ") that the metastore does not describe in Hive's terms");
    } else if (path != null && !MetastoreObject.normal(path).equals(table.location())) {
      return Optional.of("is a Spark table whose path, " + path + ", differs from its location");
    } else if (!table.partitionColumns().isEmpty()
        && !"catalog".equals(table.parameters().get("spark.sql.partitionProvider"))) {
      return Optional.of("is a Spark table whose partitions are not in the metastore");
    }
    return Optional.empty();
  }

  static boolean isDataSource(MetastoreObject table) {
    return !table.parameters().getOrDefault(SPARK_PROVIDER, "hive").equalsIgnoreCase("hive");
  }

  public static boolean isTransactional(Map<String, String> properties) {
    return properties.entrySet().stream()
        .anyMatch(
            each ->
                each.getKey().equalsIgnoreCase("transactional")
                    && Boolean.parseBoolean(each.getValue()));
  }

  /** Why nothing about a table can be changed. */
  public static Optional<String> unchangeable(MetastoreObject table) {
    if (isTransactional(table.parameters())) {
      return Optional.of("is transactional, so only Hive can change it");
    } else if ("MATERIALIZED_VIEW".equals(table.table().getTableType())) {
      return Optional.of("is a materialized view, so only Hive can change it");
    }
    return unreadable(table);
  }

  /** Why rows cannot be added to a table. */
  public static Optional<String> unwritable(MetastoreObject table) {
    if (table.storage().isStoredAsSubDirectories()) {
      return Optional.of(
          "keeps its skewed values in folders of their own, which Skep does not write");
    } else if (table.parameters().containsKey("spark.sql.sources.schema.numBuckets")
        && isDataSource(table)) {
      return Optional.of("has Spark's buckets, which Skep does not write");
    }
    return unchangeable(table);
  }

  /** Why a table's columns and format cannot be changed. */
  static Optional<String> fixedLayout(MetastoreObject table) {
    return isDataSource(table)
        ? Optional.of("is a Spark table, and Spark would not see a change to its columns or format")
        : Optional.empty();
  }

  public static HiveQlException refusal(ObjectName name, String reason, Position position) {
    return new HiveQlException(
        HiveQlException.Code.UNSUPPORTED,
        position,
        "The " + name + " " + reason + ". Run this on a cluster engine.");
  }
}
