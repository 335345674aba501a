package dev.skep.embedded.write;

import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.format.Interchange;
import dev.skep.embedded.rewrite.ChangedRows;
import dev.skep.embedded.rewrite.CopyOnWrite;
import dev.skep.embedded.storage.TableStorage;
import dev.skep.embedded.tableformat.FileChange;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.analysis.Analyzer;
import dev.skep.hiveql.lookup.TableLookup;
import dev.skep.hiveql.parser.ReservedWords;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.tree.Query;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.RowChange.Action;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Runs UPDATE, DELETE and MERGE. One query stores the changed rows with their places. From those
 * come the files to add and to remove, which are staged as any other write is.
 */
public record RowChanges(TableWrites tableWrites) {
  public void run(RowChange change) {
    CatalogTransaction catalog = tableWrites.catalog();
    Table table = target(change);
    tableWrites.writes().expect(table.definition());
    QueryPlan plan = plan(change, table);
    tableWrites
        .lineage()
        .record(table, written(change, table, plan), catalog, tableWrites.services().recorder());
    if (change.verb() == RowChange.Verb.MERGE) {
      plan = StoredCasts.checked(plan, tableWrites.services().session(), /* ofMerge= */ true);
    }
    try (IntermediateTables scratchTables = new IntermediateTables(catalog)) {
      Table held =
          scratchTables.create(
              plan.columns().stream().map(TableColumn::of).toList(), Interchange.STORAGE, Map.of());
      tableWrites.writes().run(List.of(tableWrites.ofNewTable(held, plan, change)));
      tableWrites.writes().run(List.of(write(change, table, held)));
    }
  }

  /** The query that finds the rows. */
  public QueryPlan plan(RowChange change) {
    return plan(change, target(change));
  }

  private Table target(RowChange change) {
    return tableWrites.lookup().storedTable(change.target().name(), change.verb().name());
  }

  private QueryPlan plan(RowChange change, Table table) {
    Analyzer analyzer = tableWrites.analyzer();
    TableLookup.Table target =
        (TableLookup.Table) analyzer.tables().find(table.name()).orElseThrow();
    return analyzer.changedRows(change, target, tableWrites.defaults(table, change));
  }

  /** The plan with only the columns that get new values. */
  private static QueryPlan written(RowChange change, Table table, QueryPlan plan) {
    Set<String> names = new HashSet<>();
    change
        .branches()
        .forEach(branch -> branch.columns().forEach(column -> names.add(column.name())));
    if (change.has(Action.INSERT)) {
      table.definition().schema().allColumns().forEach(column -> names.add(column.name()));
    }
    return plan.withOutputs(
        plan.outputs().stream().filter(output -> names.contains(output.name())).toList());
  }

  private Write write(RowChange change, Table table, Table held) {
    CatalogTransaction catalog = tableWrites.catalog();
    TableStorage storage = tableWrites.services().storage();
    PartitionTarget target =
        PartitionTarget.of(tableWrites.specsOf().apply(table), table, List.of(), change);
    CopyOnWrite rewrites =
        new CopyOnWrite(
            storage,
            table,
            change,
            spec -> catalog.location(catalog.partition(table, spec).orElseThrow().folder()));
    FileWrite updates = rows(Action.UPDATE, table, held, change);
    FileWrite inserts = rows(Action.INSERT, table, held, change);
    return () -> {
      ChangedRows changed = ChangedRows.read(catalog, storage, table, held, change);
      if (change.has(Action.UPDATE)) {
        updates.check();
      }
      Map<PartitionSpec, FileChange> files = rewrites.of(changed);
      if (changed.inserted() > 0) {
        // Another writer may be adding the same keys to another partition.
        catalog.holdReads(table);
        Map<List<String>, List<StagedFile>> added = inserts.write();
        target.checkMutable(catalog, added.keySet());
        target
            .changes(catalog, added, false)
            .forEach((spec, more) -> files.merge(spec, more, FileChange::and));
      }
      return () -> {
        if (!files.isEmpty()) {
          catalog.write(table, files);
        }
      };
    };
  }

  /** The new rows of one action, as a write to the table. */
  private FileWrite rows(Action action, Table table, Table held, RowChange change) {
    int width = table.definition().schema().allColumns().size();
    String marker = Quoting.name(held.definition().columns().get(width).name());
    String text =
        "SELECT * FROM %s WHERE %s = %s".formatted(held.name().sql(), marker, action.ordinal());
    Query query =
        new SqlParser(ReservedWords.PERMISSIVE).query(SqlText.generated(text, change.position()));
    QueryPlan plan = tableWrites.analyzer().query(query);
    return new FileWrite(
        tableWrites.services(),
        table.definition(),
        PartitionSpec.NONE,
        plan.withOutputs(plan.outputs().subList(0, width)),
        change);
  }
}
