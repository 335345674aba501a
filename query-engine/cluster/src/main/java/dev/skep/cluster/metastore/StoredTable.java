package dev.skep.cluster.metastore;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import dev.skep.hiveql.parser.TypeNames;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table or view as the cluster describes it.
 *
 * @param comments each column's comment, or ""
 * @param hasDefaults whether some column has a DEFAULT value
 */
public record StoredTable(
    TableName name,
    List<Field> data,
    List<Field> partitionColumns,
    Map<String, String> comments,
    boolean hasDefaults,
    TableDetails details) {
  public static final String PURGE = "external.table.purge";

  /** A column, with its type in the cluster's words. */
  public record Field(String name, String typeName) {
    public String sql() {
      return Quoting.name(name);
    }

    public HiveType type() {
      return TypeNames.parseOrText(typeName);
    }

    public String typeSql() {
      return TypeNames.parse(typeName).map(HiveType::sql).orElse(typeName);
    }

    /** A partition column's value, as reading that partition gives it. */
    public String constant(String value) {
      boolean isNull = value.equals(PartitionSpec.DEFAULT_VALUE) && !type().isText();
      return "CAST(" + (isNull ? "NULL" : Quoting.string(value)) + " AS " + typeSql() + ")";
    }

    /** SQL for this partition column's value as it is spelled in a folder name. */
    public String key() {
      String text = "CAST(" + sql() + " AS STRING)";
      return "coalesce(nullif(%s, ''), '%s')"
          .formatted(
              type() == HiveType.Primitive.BOOLEAN ? "lower(" + text + ")" : text,
              PartitionSpec.DEFAULT_VALUE);
    }

    /** Selects this column from a scratch table, where it may have a wider type. */
    public String asStored() {
      HiveType type = type();
      boolean mayBeWider =
          (type.isIntegral() && type != HiveType.Primitive.BIGINT)
              || type instanceof HiveType.DecimalType
              || (type.isText() && type != HiveType.Primitive.STRING);
      return mayBeWider ? "CAST(%1$s AS %2$s) AS %1$s".formatted(sql(), typeSql()) : sql();
    }

    /** This partition column as Hive reads it, which for text is never NULL. */
    public String asRead() {
      return type().isText() ? key() + " AS " + sql() : asStored();
    }
  }

  public boolean view() {
    return details.fact("Type").or(() -> details.fact("Table Type")).orElse("").endsWith("VIEW");
  }

  /** Whether Spark has described it, and would take its files' header or footer lines for rows. */
  public boolean skipsLines() {
    return details.fact("Provider").isPresent()
        && Stream.of("skip.header.line.count", "skip.footer.line.count")
            .anyMatch(key -> details.properties().getOrDefault(key, "").matches("[1-9].*"));
  }

  /** Whether it is external, but Hive would delete its files when it or a partition is dropped. */
  public boolean isPurged() {
    return details.fact("Type").equals(Optional.of("EXTERNAL"))
        && Boolean.parseBoolean(details.properties().get(PURGE));
  }

  /** Whether its files stay when it is dropped. */
  public boolean outlivesDrop() {
    return details
            .fact("Type")
            .or(() -> details.fact("Table Type"))
            .orElse("")
            .startsWith("EXTERNAL")
        && !Boolean.parseBoolean(details.properties().get(PURGE));
  }

  public StoredTable named(TableName other) {
    return new StoredTable(other, data, partitionColumns, comments, hasDefaults, details);
  }

  /** The properties by which LazySimpleSerDe reads and writes it, if that is its SerDe. */
  public Optional<Map<String, String>> textSerde() {
    return details
        .fact("Serde Library")
        .filter(serde -> serde.endsWith(".LazySimpleSerDe"))
        .map(serde -> details.properties());
  }

  /** The line and field separators of a text table, which its values must not contain. */
  public List<String> separators() {
    return TextSeparators.of(details);
  }

  public TableSchema schema() {
    return new TableSchema(name, columns(data), columns(partitionColumns), Map.of(), view());
  }

  private static List<Column> columns(List<Field> fields) {
    return fields.stream().map(field -> new Column(field.name(), field.type())).toList();
  }

  public static String list(List<Field> fields, Function<Field, String> text) {
    return fields.stream().map(text).collect(Collectors.joining(", "));
  }

  /** The column list of CREATE TABLE. */
  public static String definitions(List<Field> fields) {
    return "(" + list(fields, field -> field.sql() + " " + field.typeSql()) + ")";
  }

  public static String valueOf(Field partitionColumn, PartitionSpec spec) {
    return Objects.requireNonNull(spec.values().get(partitionColumn.name()));
  }

  /**
   * A condition, never NULL, that holds where some partition columns are as in one of the specs.
   */
  public static String among(List<Field> partitionColumns, Collection<PartitionSpec> specs) {
    if (partitionColumns.isEmpty() || specs.isEmpty()) {
      return specs.isEmpty() ? "false" : "true";
    }
    // One list of joined values stays flat, however many partitions there are.
    String separator = "\u0001";
    StringJoiner keys = new StringJoiner(", ", " IN (", ")");
    for (PartitionSpec spec : specs) {
      keys.add(
          Quoting.string(
              String.join(
                  separator,
                  partitionColumns.stream()
                      .map(partitionColumn -> valueOf(partitionColumn, spec))
                      .toList())));
    }
    return "concat_ws("
        + Quoting.string(separator)
        + ", "
        + list(partitionColumns, Field::key)
        + ")"
        + keys;
  }

  /** The PARTITION clause, with a leading space. Empty for an unpartitioned table. */
  public static String clause(PartitionSpec spec) {
    StringJoiner clause = new StringJoiner(", ", " PARTITION (", ")").setEmptyValue("");
    spec.values()
        .forEach((column, value) -> clause.add(Quoting.name(column) + "=" + Quoting.string(value)));
    return clause.toString();
  }
}
