package dev.skep.embedded.metastore.client;

import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.MetaException;
import io.trino.hive.thrift.metastore.Partition;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds partitions by name or by filter, and never asks for more than a batch at a time. */
public final class PartitionQueries {
  /** Text that needs no escaping, in a filter or in the patterns that the metastore makes of it. */
  private static final Pattern PLAIN = Pattern.compile("[\\w-]+");

  /** Bounds that the metastore's database orders as Skep does, whatever its collation. */
  private static final Pattern PERIOD = Pattern.compile("\\d[\\d-]*");

  private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d{1,18}");

  private final MetastoreConnections connections;

  PartitionQueries(MetastoreConnections connections) {
    this.connections = connections;
  }

  /** Whether programs may spell the column's values in several ways, such as 1 and 01. */
  public static boolean isIntegral(FieldSchema column) {
    return column.getType().matches("(?i)(tiny|small|big)?int");
  }

  /** Those that exist. A missing table has none. */
  public List<MetastoreObject> named(TableName table, List<String> names) {
    List<MetastoreObject> found = new ArrayList<>();
    for (List<String> batch : MetastoreClient.batches(names)) {
      List<String> columns = List.copyOf(PartitionSpec.ofPath(batch.get(0)).values().keySet());
      List<Partition> partitions;
      String what = "the partitions of " + table;
      try {
        partitions =
            connections.read(
                what,
                client -> client.getPartitionsByNames(table.database(), table.table(), batch));
      } catch (UncheckedIOException e) {
        // Each release reports a missing table in another way.
        if (connections
            .read(what, client -> client.getTables(table.database(), table.table()))
            .contains(table.table())) {
          throw e;
        }
        return List.of();
      }
      // Some databases ignore letter case or spaces at the end.
      Set<String> asked = new HashSet<>(batch);
      partitions.stream()
          .map(each -> MetastoreObject.of(each, columns))
          .filter(each -> asked.contains(each.name().partition()))
          .forEach(found::add);
    }
    return found;
  }

  /** The names of all partitions. */
  public List<String> names(TableName table) {
    return connections.read(
        "the partitions of " + table,
        client -> client.getPartitionNames(table.database(), table.table(), (short) -1));
  }

  /**
   * The partitions that match a filter, and perhaps others.
   *
   * @param wanted tells by its name whether a partition is worth fetching
   */
  public List<MetastoreObject> matching(
      MetastoreObject table, PartitionFilter filter, Predicate<String> wanted) {
    TableName name = table.name().table();
    String condition = condition(table, filter);
    if (!condition.isEmpty()) {
      Optional<List<Partition>> few =
          connections.read(
              "the partitions of " + name,
              client -> {
                try {
                  short limit = MetastoreClient.BATCH + 1;
                  return Optional.of(
                          client.getPartitionsByFilter(
                              name.database(), name.table(), condition, limit))
                      .filter(found -> found.size() < limit);
                } catch (MetaException cannotFilter) {
                  return Optional.empty();
                }
              });
      if (few.isPresent()) {
        return few.get().stream()
            .map(each -> MetastoreObject.of(each, table.partitionColumns()))
            .toList();
      }
    }
    return named(name, namesWith(table, filter).stream().filter(wanted).toList());
  }

  private List<String> namesWith(MetastoreObject table, PartitionFilter filter) {
    TableName name = table.name().table();
    List<String> values = new ArrayList<>();
    for (FieldSchema column : table.table().getPartitionKeys()) {
      values.add(
          Optional.ofNullable(filter.ranges().get(column.getName()))
              .flatMap(PartitionFilter.Range::only)
              .filter(value -> !isIntegral(column) && PLAIN.matcher(value).matches())
              .orElse(""));
    }
    return values.stream().allMatch(String::isEmpty)
        ? names(name)
        : connections.read(
            "the partitions of " + name,
            client ->
                client.getPartitionNamesPs(name.database(), name.table(), values, (short) -1));
  }

  /** The part of a filter that the metastore can be trusted to apply, in its syntax. */
  private static String condition(MetastoreObject table, PartitionFilter filter) {
    StringJoiner all = new StringJoiner(" and ");
    for (FieldSchema column : table.table().getPartitionKeys()) {
      String name = column.getName();
      PartitionFilter.Range range = filter.ranges().get(name);
      if (range == null || !name.matches("[a-z]\\w*")) {
        continue;
      }
      if (isIntegral(column)) {
        // The metastore may compare equal numbers as text. A range it compares as numbers, or
        // refuses.
        range
            .only()
            .filter(WHOLE_NUMBER.asMatchPredicate())
            .ifPresent(value -> all.add(name + " >= " + value).add(name + " <= " + value));
      } else if (column.getType().equalsIgnoreCase("string")) {
        range
            .only()
            .filter(PLAIN.asMatchPredicate())
            .ifPresent(value -> all.add(name + " = \"" + value + "\""));
        if (range.only().isEmpty()) {
          range
              .lowest()
              .filter(PERIOD.asMatchPredicate())
              .ifPresent(end -> all.add(name + " >= \"" + end + "\""));
          range
              .highest()
              .filter(PERIOD.asMatchPredicate())
              .ifPresent(end -> all.add(name + " <= \"" + end + "\""));
        }
      }
    }
    return all.toString();
  }
}
