package dev.skep.embedded.query;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.storage.TableReader;
import dev.skep.embedded.tableformat.DataFile;
import java.util.ArrayList;
import java.util.List;

/** A count and a sum of hashes of the rows in some files, which does not depend on their order. */
public record RowDigest(long rows, String hashes) {
  public static RowDigest of(
      Table table,
      Partition partition,
      List<DataFile> files,
      TableReader reader,
      Executor executor) {

    return of(table.definition(), reader.allColumns(table, partition, files), executor);
  }

  /** Of a relation like that of {@link TableReader#allColumns}. */
  public static RowDigest of(TableDefinition table, String relation, Executor executor) {
    List<String> values = new ArrayList<>();
    for (TableColumn column : table.columns()) {
      String alias = CompiledQuery.column(values.size());
      // DuckDB's hash takes -0.0 for 0.0, and tells too few nested values apart.
      boolean exact = !column.type().isComplex() && !column.type().isFloating();
      values.add(exact ? alias : "CAST(" + alias + " AS VARCHAR)");
    }

    return executor.query(
        "SELECT count(*), CAST(sum(hash(hash(%s))) AS VARCHAR) FROM %s"
            .formatted(String.join(", ", values), relation),
        result -> {
          result.next();
          return new RowDigest(result.getLong(1), String.valueOf(result.getString(2)));
        });
  }
}
