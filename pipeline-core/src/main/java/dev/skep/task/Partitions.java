package dev.skep.task;

import dev.skep.engine.Activity;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Names partitions in HiveQL. */
public final class Partitions {
  /** Lets data pick partitions. Hive's own limit of 100 would stop most reloads. */
  public static final Map<String, String> DYNAMIC_SETTINGS =
      Collections.unmodifiableMap(
          new TreeMap<>(
              Map.of(
                  "hive.exec.dynamic.partition.mode",
                  "nonstrict",
                  "hive.exec.max.dynamic.partitions",
                  "100000",
                  "hive.exec.max.dynamic.partitions.pernode",
                  "100000")));

  private Partitions() {}

  /** As it follows a table's name in INSERT or ALTER TABLE; nothing for an empty spec. */
  public static String clause(PartitionSpec spec) {
    StringJoiner clause = new StringJoiner(", ", " PARTITION (", ")").setEmptyValue("");
    spec.values()
        .forEach(
            (column, value) -> clause.add(Quoting.name(column) + " = " + Quoting.string(value)));
    return clause.toString();
  }

  /** A condition that holds in exactly these partitions. The specs may be partial. */
  public static String condition(TableSchema table, Collection<PartitionSpec> specs) {
    Map<String, HiveType> types = new HashMap<>();
    table.partitionColumns().forEach(column -> types.put(column.name(), column.type()));
    // Specs that differ only in their last value share one IN list, which keeps thousands short.
    Map<String, List<String>> lastValues = new LinkedHashMap<>();
    Set<String> alternatives = new LinkedHashSet<>();
    for (PartitionSpec spec : specs) {
      StringBuilder prefix = new StringBuilder();
      int left = spec.values().size();
      if (left == 0) {
        return "true";
      }
      for (Map.Entry<String, String> level : spec.values().entrySet()) {
        HiveType type = types.getOrDefault(level.getKey(), Primitive.STRING);
        boolean isNull = !type.isText() && level.getValue().equals(PartitionSpec.DEFAULT_VALUE);
        prefix.append(Quoting.name(level.getKey()));
        left--;
        if (left > 0) {
          prefix
              .append(isNull ? " IS NULL" : " = " + Literals.of(level.getValue(), type))
              .append(" AND ");
        } else if (isNull) {
          alternatives.add(prefix + " IS NULL");
        } else {
          lastValues
              .computeIfAbsent(prefix.toString(), key -> new ArrayList<>())
              .add(Literals.of(level.getValue(), type));
        }
      }
    }
    lastValues.forEach(
        (prefix, values) ->
            alternatives.add(
                prefix
                    + (values.size() == 1
                        ? " = " + values.get(0)
                        : " IN (" + String.join(", ", values) + ")")));
    return switch (alternatives.size()) {
      case 0 -> "false";
      case 1 -> alternatives.iterator().next();
      default -> "(" + String.join(" OR ", alternatives) + ")";
    };
  }

  /** What a transaction has written to one table so far, by partition. */
  public static List<Activity.Write> written(Transaction transaction, TableName table) {
    return transaction.activity().writes().stream()
        .filter(write -> write.table().equals(table))
        .toList();
  }

  /**
   * Adds a partition within a partial spec, which tells a period without rows from one that has not
   * run.
   */
  public static void addEmpty(TableSchema table, PartitionSpec part, Queries queries) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Column column : table.partitionColumns()) {
      values.put(
          column.name(), part.values().getOrDefault(column.name(), placeholder(column.type())));
    }
    queries.execute(
        "ALTER TABLE ",
        table.name().sql(),
        " ADD IF NOT EXISTS",
        clause(new PartitionSpec(values)));
  }

  /** Hive refuses its default partition's name in ADD PARTITION. */
  private static String placeholder(HiveType type) {
    if (type == Primitive.DATE || type == Primitive.TIMESTAMP) {
      return "1970-01-01";
    }
    return type.isText() ? "_" : type == Primitive.BOOLEAN ? "false" : "0";
  }
}
