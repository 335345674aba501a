package dev.skep.cluster.translation;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.metastore.StoredTable.Field;
import dev.skep.cluster.metastore.TableDetails;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.cluster.sparksql.SparkCasts;
import dev.skep.cluster.sparksql.SparkLiterals;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Reads a text table as Hive 4 does: without its header and footer lines, and with Hive 4's
 * decimals, dates and timestamps. Spark's SerDe is Hive 2.3's, which gives NULL for {@code ' 1.5'},
 * for a date with a time, and for a timestamp with a T.
 *
 * <p>The table's files are read through a twin: an external scratch table over the same folders, in
 * which those columns are strings. Dropping it leaves the files alone.
 */
public record TextRereader(ClusterSession session, Metastore metastore, StoredTable table) {
  private static final List<String> FORMAT = List.of("Serde Library", "InputFormat");

  static boolean isNeeded(StoredTable table, List<Field> read) {
    return HeaderLines.count(table) > 0 || HeaderLines.hasFooter(table) || needsTwin(table, read);
  }

  private static boolean needsTwin(StoredTable table, List<Field> read) {
    return table.textSerde().isPresent()
        && read.stream()
            .filter(table.data()::contains)
            .anyMatch(field -> !asText(table, field.type()).equals(field.type()));
  }

  /** A table with its own timestamp.formats is left to the SerDe, which alone knows them. */
  private static HiveType asText(StoredTable table, HiveType type) {
    if (type instanceof ArrayType array) {
      return new ArrayType(asText(table, array.element()));
    } else if (type instanceof MapType map) {
      return new MapType(map.key(), asText(table, map.value()));
    } else if (type instanceof StructType struct) {
      return new StructType(
          struct.fields().stream()
              .map(field -> new Column(field.name(), asText(table, field.type())))
              .toList());
    }
    boolean hasFormats = table.details().properties().containsKey("timestamp.formats");
    return type instanceof DecimalType
            || type == Primitive.DATE
            || (type == Primitive.TIMESTAMP && !hasFormats)
        ? Primitive.STRING
        : type;
  }

  /** A bracketed query for the rows of some partitions, with the table's own columns. */
  public String rows(Collection<PartitionSpec> partitions) {
    if (!needsTwin(table, table.data())) {
      return "(" + direct(partitions) + ")";
    }
    List<String> queries = new ArrayList<>();
    StringBuilder locations = new StringBuilder();
    List<PartitionSpec> otherwiseStored = new ArrayList<>();
    for (PartitionSpec spec :
        table.partitionColumns().isEmpty() ? List.<PartitionSpec>of() : partitions) {
      TableDetails partition = metastore.details(table, spec);
      if (isStoredAsTable(partition)) {
        locations.append(StoredTable.clause(spec)).append(" LOCATION ").append(location(partition));
      } else {
        otherwiseStored.add(spec);
      }
    }
    String partitionColumns =
        table.partitionColumns().stream()
            .map(field -> ", " + field.sql())
            .collect(Collectors.joining());
    queries.add(
        "SELECT %s%s FROM %s"
            .formatted(
                StoredTable.list(
                    table.data(),
                    field ->
                        SparkCasts.fromField(field.sql(), asText(table, field.type()), field.type())
                            + " AS "
                            + field.sql()),
                partitionColumns,
                HeaderLines.skipped(table, twin(locations.toString()).sql())));
    if (!otherwiseStored.isEmpty()) {
      queries.add(direct(otherwiseStored));
    }
    return "(" + String.join(" UNION ALL ", queries) + ")";
  }

  private String direct(Collection<PartitionSpec> partitions) {
    return "SELECT * FROM "
        + HeaderLines.skipped(
            table,
            "(SELECT * FROM "
                + table.name().sql()
                + " WHERE "
                + StoredTable.among(table.partitionColumns(), partitions)
                + ")");
  }

  /** A partition keeps the format that its table had when it was added. */
  private boolean isStoredAsTable(TableDetails partition) {
    return FORMAT.stream()
            .allMatch(label -> partition.fact(label).equals(table.details().fact(label)))
        && serdeProperties(table.details())
            .entrySet()
            .containsAll(serdeProperties(partition).entrySet());
  }

  private static Map<String, String> serdeProperties(TableDetails details) {
    Map<String, String> properties = new HashMap<>(details.properties());
    properties.putIfAbsent("serialization.format", "1");
    properties
        .keySet()
        .removeIf(
            name ->
                !name.matches(
                    "serialization\\..*|.*\\.delim|timestamp\\.formats|hive\\.serialization\\..*"));
    return properties;
  }

  private TableName twin(String partitions) {
    TableDetails details = table.details();
    List<Column> columns =
        table.data().stream()
            .map(field -> new Column(field.name(), asText(table, field.type())))
            .toList();
    String definition =
        "%s%s ROW FORMAT SERDE '%s' WITH SERDEPROPERTIES %s STORED AS INPUTFORMAT %s OUTPUTFORMAT %s LOCATION %s"
            .formatted(
                Column.sql(columns),
                table.partitionColumns().isEmpty()
                    ? ""
                    : " PARTITIONED BY " + StoredTable.definitions(table.partitionColumns()),
                TextTables.SERDE,
                SparkLiterals.properties(serdeProperties(details)),
                Quoting.string(details.fact("InputFormat").orElseThrow()),
                Quoting.string(details.fact("OutputFormat").orElseThrow()),
                location(details));
    return session
        .definitions()
        .textTwins()
        .computeIfAbsent(
            definition + partitions,
            unused -> {
              TableName twin = session.sessionTables().newTable();
              session.connection().run("CREATE EXTERNAL TABLE " + twin.sql() + " " + definition);
              if (!partitions.isEmpty()) {
                session.connection().run("ALTER TABLE " + twin.sql() + " ADD" + partitions);
              }
              return twin;
            });
  }

  private static String location(TableDetails details) {
    return Quoting.string(details.fact("Location").orElseThrow());
  }
}
