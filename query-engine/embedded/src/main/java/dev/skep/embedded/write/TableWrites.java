package dev.skep.embedded.write;

import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.table.Constraints;
import dev.skep.embedded.table.Lookup;
import dev.skep.embedded.table.PartitionSpecs;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.embedded.warehouse.Isolation;
import dev.skep.guard.WriteGuard;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.analysis.Analyzer;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.tree.Identifier;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.Node;
import dev.skep.hiveql.tree.PartitionValue;
import dev.skep.hiveql.tree.Query;
import dev.skep.hiveql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Analyzes writes of a query's rows into a table. */
public record TableWrites(
    CatalogTransaction catalog,
    Lookup lookup,
    Function<Table, PartitionSpecs> specsOf,
    FileWrite.Services services,
    WriteExecutor writes,
    LineageTracer lineage,
    Optional<Isolation> isolation) {
  InsertBranch of(Insert.TableTarget into, Query query, List<Query.NamedQuery> with) {
    Table table = lookup.storedTable(into.table(), "INSERT");
    writes.expect(table.definition());
    PartitionTarget target = target(table, into.partition(), into);
    if (into.ifNotExists() && !target.dynamic().isEmpty()) {
      throw into.error(Code.INVALID, "IF NOT EXISTS needs a value for every partition column.");
    }
    List<Column> columns = new ArrayList<>(table.definition().schema().columns());
    target.dynamic().forEach(column -> columns.add(column.column()));
    List<Column> listed = into.columns().isEmpty() ? columns : listed(into, columns);
    Analyzer analyzer = analyzer();
    Function<Column, Expr> defaultOf = defaults(table, into);
    QueryPlan source = analyzer.insertSource(query, with, listed, defaultOf);
    List<QueryPlan.Output> outputs = new ArrayList<>();
    for (Column column : columns) {
      int index = listed.indexOf(column);
      if (index >= 0) {
        outputs.add(source.outputs().get(index));
      } else {
        Expr value = services.functions().assign(defaultOf.apply(column), column, into.position());
        outputs.add(new QueryPlan.Output(column.name(), value));
      }
    }
    boolean ifNotExists = into.ifNotExists() && !into.partition().isEmpty();
    return create(target, source.withOutputs(outputs), into.overwrite(), ifNotExists);
  }

  /** Empty unless the plan gives exactly the table's columns, for one static partition. */
  Optional<Write> ifAlike(Insert.TableTarget into, QueryPlan plan) {
    Table table = lookup.storedTable(into.table(), "INSERT");
    PartitionTarget target = target(table, into.partition(), into);
    boolean alike =
        target.dynamic().isEmpty()
            && into.columns().isEmpty()
            && !into.ifNotExists()
            && plan.columns().equals(table.definition().schema().columns());
    return alike ? Optional.of(create(target, plan, into.overwrite(), false)) : Optional.empty();
  }

  /** The write of CREATE TABLE AS. As in Hive, it replaces any files in the table's folder. */
  InsertBranch ofNewTable(Table table, QueryPlan plan, Node node) {
    return create(target(table, List.of(), node), plan, true, false);
  }

  /** Analyzes LOAD DATA. */
  public Write of(Statement.Load load, FileLocation.Resolver paths, WriteGuard guard) {
    PartitionTarget target =
        target(lookup.storedTable(load.table(), "LOAD DATA"), load.partition(), load);
    FileLocation place = paths.resolve(load.path(), load.local(), load);
    isolation.ifPresent(
        watcher -> {
          watcher.loads(place.location());
          if (!load.local()) {
            watcher.bypasses(place.location(), /* inherited= */ false);
          }
        });
    return new FileLoad(guard, this, load, target, place);
  }

  Function<Column, Expr> defaults(Table table, Node node) {
    return column ->
        Constraints.defaultOf(table.definition(), column.name(), node.position())
            .map(expression -> analyzer().expression(expression, List.of()))
            .orElse(Expr.Constant.NULL);
  }

  Analyzer analyzer() {
    return services.analyzer().get();
  }

  private PartitionTarget target(Table table, List<PartitionValue> clause, Node node) {
    PartitionTarget target = PartitionTarget.of(specsOf.apply(table), table, clause, node);
    if (isolation.isPresent() && !target.dynamic().isEmpty() && !table.definition().temporary()) {
      isolation.get().writesDynamically(table.name(), target.fixed());
    }
    return target;
  }

  private static List<Column> listed(Insert.TableTarget into, List<Column> columns) {
    List<TableColumn> known = columns.stream().map(TableColumn::of).toList();
    List<Column> listed = new ArrayList<>();
    for (Identifier name : into.columns()) {
      Column column = Lookup.column(known, name, "the columns that the INSERT can fill").column();
      if (listed.contains(column)) {
        throw name.error(Code.INVALID, "The column " + name.name() + " is listed twice.");
      }
      listed.add(column);
    }
    return listed;
  }

  /** The plan gives the data columns and then the dynamic partition columns. */
  private TableWrite create(
      PartitionTarget target, QueryPlan plan, boolean overwrite, boolean ifNotExists) {
    target.checkDynamicAllowed(services.session());
    FileWrite files =
        new FileWrite(services, target.table().definition(), target.fixed(), plan, target.node());
    lineage.record(target.table(), plan, catalog, services.recorder());
    return new TableWrite(catalog, target, plan, files, overwrite, ifNotExists);
  }
}
