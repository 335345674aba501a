package dev.skep.embedded.write;

import static java.util.stream.Collectors.joining;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.session.HiveSettings;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.embedded.table.PartitionSpecs;
import dev.skep.embedded.tableformat.FileChange;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.tree.Node;
import dev.skep.hiveql.tree.PartitionValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The partitions that a write goes to.
 *
 * @param fixed the values that the statement gives
 * @param dynamic the partition columns after them, whose values the rows give
 */
record PartitionTarget(Table table, PartitionSpec fixed, List<TableColumn> dynamic, Node node) {
  static PartitionTarget of(
      PartitionSpecs specs, Table table, List<PartitionValue> clause, Node node) {
    PartitionSpec fixed = specs.partial(clause);
    List<TableColumn> columns = table.definition().partitionColumns();
    List<String> named = clause.stream().map(PartitionValue::column).toList();
    if (!clause.isEmpty()
        && (named.size() != columns.size() || Set.copyOf(named).size() != named.size())) {
      String names = columns.stream().map(TableColumn::name).collect(joining(", "));
      String reason = "PARTITION must name each partition column of %s once: %s.";
      throw node.error(Code.INVALID, reason.formatted(table.name(), names));
    }
    int count = fixed.values().size();
    for (TableColumn column : columns.subList(0, count)) {
      if (!fixed.values().containsKey(column.name())) {
        throw node.error(
            Code.INVALID,
            "The dynamic partition column "
                + column.name()
                + " cannot come before one with a value. Give it a value too, or make the later ones dynamic.");
      }
    }
    return new PartitionTarget(table, fixed, columns.subList(count, columns.size()), node);
  }

  void checkDynamicAllowed(SessionState session) {
    if (dynamic.isEmpty()) {
      return;
    } else if (!session.get(HiveSettings.DYNAMIC_PARTITION)) {
      throw node.error(
          Code.INVALID,
          "Dynamic partitions are off. Give %s a value, or SET %s=true."
              .formatted(dynamic.get(0).name(), HiveSettings.DYNAMIC_PARTITION));
    } else if (fixed.values().isEmpty()
        && session.get(HiveSettings.DYNAMIC_PARTITION_MODE).equals("strict")) {
      throw node.error(
          Code.INVALID,
          "In strict mode at least one partition column needs a value. Give %s one, or SET %s=nonstrict."
              .formatted(dynamic.get(0).name(), HiveSettings.DYNAMIC_PARTITION_MODE));
    }
  }

  PartitionSpec spec(List<String> dynamicValues) {
    Map<String, String> values = new LinkedHashMap<>(fixed.values());
    for (int i = 0; i < dynamic.size(); i++) {
      values.put(dynamic.get(i).name(), dynamicValues.get(i));
    }
    return new PartitionSpec(values);
  }

  /** The partitions that a write changes, given the values that its rows had. */
  Stream<PartitionSpec> written(Set<List<String>> dynamicValues) {
    return dynamic.isEmpty() ? Stream.of(fixed) : dynamicValues.stream().map(this::spec);
  }

  /** Refuses an INSERT INTO where an immutable table has data already. */
  void checkMutable(CatalogTransaction catalog, Set<List<String>> dynamicValues) {
    if (!Boolean.parseBoolean(table.definition().properties().get("immutable"))) {
      return;
    }
    List<Partition> present = catalog.partitionsAmong(table, written(dynamicValues).toList());
    for (var found : catalog.files(table, present).entrySet()) {
      PartitionSpec spec = found.getKey();
      if (found.getValue().stream().anyMatch(file -> file.rows().orElse(file.bytes()) > 0)) {
        throw node.error(
            Code.INVALID,
            "%s is immutable, and %s has data already. Use INSERT OVERWRITE, or unset its property 'immutable'."
                .formatted(table.name(), spec.values().isEmpty() ? "it" : spec));
      }
    }
  }

  /** Adds the files to their partitions. A static partition is written even if it got no rows. */
  void publish(
      CatalogTransaction catalog, Map<List<String>, List<StagedFile>> files, boolean overwrite) {
    catalog.write(table, changes(catalog, files, overwrite));
  }

  Map<PartitionSpec, FileChange> changes(
      CatalogTransaction catalog, Map<List<String>, List<StagedFile>> files, boolean overwrite) {
    Function<List<StagedFile>, FileChange> change =
        overwrite ? FileChange::replace : FileChange::append;
    Map<PartitionSpec, FileChange> bySpec = new LinkedHashMap<>();
    if (dynamic.isEmpty()) {
      bySpec.put(fixed, change.apply(List.of()));
    }
    files.forEach((values, staged) -> bySpec.put(spec(values), change.apply(staged)));
    if (!overwrite && !table.definition().partitionColumns().isEmpty()) {
      catalog.partitionsAmong(table, bySpec.keySet()).forEach(this::checkSameFormat);
    }
    return bySpec;
  }

  /** A partition's text files share one row format, so rows in another would be garbled. */
  private void checkSameFormat(Partition partition) {
    StorageFormat now = table.definition().format();
    StorageFormat then = partition.layout().format();
    if (now.fileType().equals(then.fileType())
        && !FileFormats.of(now).isSelfDescribing()
        && !now.equals(then)) {
      throw node.error(
          Code.INVALID,
          "The partition %s has another row format than %s has now, so rows added to it could not be read. Overwrite the partition, or ALTER it to match."
              .formatted(partition.spec(), table.name()));
    }
  }
}
