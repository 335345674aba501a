package dev.skep.embedded.write;

import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.embedded.table.FormatClauses;
import dev.skep.embedded.warehouse.Isolation;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Analyzes INSERT OVERWRITE DIRECTORY. */
public record DirectoryWrites(
    FileWrite.Services services,
    FileLocation.Resolver locations,
    Function<FileLocation, DisplacedFiles> displaced,
    Executor executor,
    Optional<Isolation> isolation) {

  InsertBranch of(Insert.DirectoryTarget target, Query query, List<Query.NamedQuery> with) {
    FileLocation place = locations.resolve(target.path(), target.local(), target);
    StorageFormat format =
        FormatClauses.of(
            target.rowFormat(), target.storedAs(), StorageFormat.DEFAULT, services.session());
    QueryPlan plan = services.analyzer().get().query(query, with);
    List<TableColumn> columns = new ArrayList<>();
    for (Column column : plan.columns()) {
      boolean repeated = columns.stream().anyMatch(earlier -> earlier.name().equals(column.name()));
      // Hive names every column by its position. A file that stores names is more useful with the
      // real ones.
      boolean byPosition = repeated || !FileFormats.of(format).isSelfDescribing();
      String name = byPosition ? "_col" + columns.size() : column.name();
      columns.add(TableColumn.of(new Column(name, column.type())));
    }
    List<TableColumn> stored = FormatClauses.columnsUnder(format, columns);
    List<QueryPlan.Output> outputs = new ArrayList<>();
    for (TableColumn column : stored) {
      Expr value = plan.outputs().get(outputs.size()).value();
      Expr cast = services.functions().cast(value, column.type(), target.position());
      outputs.add(new QueryPlan.Output(column.name(), cast));
    }
    TableName name = TableName.parse("directory");
    TableDefinition layout = TableDefinition.builder(name).columns(stored).format(format).build();
    FileWrite files =
        new FileWrite(services, layout, PartitionSpec.NONE, plan.withOutputs(outputs), target);
    if (isolation.isPresent()
        && !isolation.get().writesDirectory(place.location(), target.position())) {
      return new Skipped(place.location());
    }
    DirectoryWrite write =
        new DirectoryWrite(
            executor, displaced.apply(place), target, place, files, isolation.isPresent());
    write.checkPlace();
    return write;
  }

  private record Skipped(String destination) implements InsertBranch {
    @Override
    public Runnable stage() {
      return () -> {};
    }
  }
}
