package dev.skep.embedded.statement;

import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.context.ActivityRecorder;
import dev.skep.embedded.query.PartitionPruner;
import dev.skep.embedded.table.Lookup;
import dev.skep.embedded.table.PartitionSpecs;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.FileChange;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.PartitionPredicate;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.tree.AlterTable;
import dev.skep.hiveql.tree.ColumnDefinition;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Node;
import dev.skep.hiveql.tree.PartitionValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The forms of ALTER TABLE that add, drop, rename and move partitions. */
public record PartitionAlteration(
    CatalogTransaction catalog,
    Lookup lookup,
    Function<Table, PartitionSpecs> specsOf,
    PartitionPruner pruner,
    ActivityRecorder recorder,
    Table table,
    PartitionSpecs specs) {
  void add(AlterTable.AddPartitions add) {
    List<PartitionSpec> named =
        add.partitions().stream().map(each -> specs.full(each.values())).toList();
    Set<PartitionSpec> present = new HashSet<>();
    catalog.partitionsAmong(table, named).forEach(partition -> present.add(partition.spec()));
    for (int i = 0; i < named.size(); i++) {
      AlterTable.NewPartition partition = add.partitions().get(i);
      PartitionSpec spec = named.get(i);
      Node node = partition.values().get(0);
      if (present.add(spec)) {
        catalog.addPartition(table, spec, LocationClause.checked(partition.location(), node));
      } else if (!add.ifNotExists()) {
        throw node.error(
            Code.ALREADY_EXISTS,
            "%s already has the partition %s. Add IF NOT EXISTS to keep it."
                .formatted(table.name(), spec));
      }
    }
  }

  void drop(AlterTable.DropPartitions drop) {
    for (List<AlterTable.PartitionCondition> conditions : drop.partitions()) {
      List<Partition> found = matching(conditions);
      if (found.isEmpty() && lookup.mustExist(drop.ifExists())) {
        specs.reportMissing("such partition", conditions.get(0));
      }
      catalog.dropPartitions(table, found);
    }
  }

  void rename(List<PartitionValue> from, List<PartitionValue> to) {
    Optional<Partition> partition = specs.existing(from);
    PartitionSpec spec = specs.full(to);
    if (partition.isPresent()) {
      requireAbsent(spec, to.get(0));
      catalog.renamePartition(table, partition.get(), spec);
    }
  }

  void changeColumn(ColumnDefinition to) {
    PartitionSpecs.checkType(to);
    TableColumn before = specs.column(to.name(), to);
    TableColumn after =
        before.changedTo(
            to.name(), to.type(), Optional.ofNullable(to.comment()).or(before::comment));
    for (String value :
        catalog.partitions(table, PartitionFilter.ALL).stream()
            .map(partition -> partition.spec().values().get(to.name()))
            .distinct()
            .toList()) {
      if (!specs.canonical(after, value, to.position()).equals(value)) {
        throw to.error(
            Code.INVALID,
            "The partition value '%s' is not spelt as %s spells it. Rename that partition first."
                .formatted(value, to.type()));
      }
    }
    List<TableColumn> columns = new ArrayList<>(table.definition().partitionColumns());
    columns.set(columns.indexOf(before), after);
    catalog.alterTable(table, table.definition().toBuilder().partitionColumns(columns).build());
  }

  void exchange(AlterTable.ExchangePartition exchange) {
    Table source = lookup.storedTable(exchange.from(), "EXCHANGE PARTITION");
    TableDefinition target = table.definition();
    if (!source.definition().schema().allColumns().equals(target.schema().allColumns())
        || source.definition().partitionColumns().size() != target.partitionColumns().size()) {
      String reason =
          "EXCHANGE PARTITION needs two tables with the same columns and partition columns.";
      throw exchange.from().error(Code.INVALID, reason);
    } else if (source.folder().isListed() || table.folder().isListed()) {
      String reason =
          "EXCHANGE PARTITION is supported only between managed tables without a LOCATION. Use INSERT and DROP PARTITION.";
      throw exchange.from().error(Code.UNSUPPORTED, reason);
    }
    List<Partition> moved = specsOf.apply(source).matching(exchange.partition());
    List<PartitionSpec> specs = moved.stream().map(Partition::spec).toList();
    recorder.recordRead(
        source, Optional.of(PartitionPredicate.of(source.definition().schema(), specs)), moved);
    Map<PartitionSpec, FileChange> files = new LinkedHashMap<>();
    for (var found : catalog.files(source, moved).entrySet()) {
      requireAbsent(found.getKey(), exchange.partition().get(0));
      List<StagedFile> staged =
          found.getValue().stream().map(file -> staged(file, exchange.from())).toList();
      files.put(found.getKey(), FileChange.replace(staged));
    }
    catalog.write(table, files);
    catalog.dropPartitions(source, moved);
  }

  private StagedFile staged(DataFile file, Node source) {
    FileLayout target = table.definition().layout();
    FileLayout own = file.layout();
    List<Column> columns = own.columns().stream().map(TableColumn::column).toList();
    if (!own.format().equals(target.format())
        || !own.bucketing().equals(target.bucketing())
        || !columns.equals(table.definition().schema().columns())) {
      throw source.error(
          Code.INVALID,
          "%s was written with other columns, format or buckets than %s has. Use INSERT and DROP PARTITION."
              .formatted(file.location(), table.name()));
    }
    String name = file.name();
    return new StagedFile(file.localFile(), name, file.rows(), file.note());
  }

  private void requireAbsent(PartitionSpec spec, Node node) {
    if (catalog.partition(table, spec).isPresent()) {
      throw node.error(
          Code.ALREADY_EXISTS, table.name() + " already has the partition " + spec + ".");
    }
  }

  /**
   * The partitions that meet all conditions. Equality compares the stored text, so it also finds
   * the default partition.
   */
  private List<Partition> matching(List<AlterTable.PartitionCondition> conditions) {
    List<PartitionValue> equal = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    for (AlterTable.PartitionCondition condition : conditions) {
      Position position = condition.position();
      TableColumn column = specs.column(condition.column(), condition);
      if (condition.operator().equals("=")) {
        equal.add(new PartitionValue(position, column.name(), condition.value()));
      } else {
        String value = specs.canonical(column, condition.value(), position);
        Expression text = new Expression.StringLiteral(position, value);
        Expression bound = new Expression.Cast(position, text, column.type(), null);
        Expression name = new Expression.Name(position, column.name());
        others.add(new Expression.Binary(position, condition.operator(), name, bound));
      }
    }
    PartitionSpec spec = specs.partial(equal);
    if (others.isEmpty()) {
      return catalog.partitions(table, PartitionFilter.of(spec));
    }
    Expression all =
        others.size() == 1
            ? others.get(0)
            : new Expression.And(conditions.get(0).position(), others);
    return pruner.matching(table, all).stream()
        .filter(partition -> partition.spec().matches(spec))
        .toList();
  }
}
