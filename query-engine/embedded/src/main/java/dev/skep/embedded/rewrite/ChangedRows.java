package dev.skep.embedded.rewrite;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.embedded.storage.TableReader;
import dev.skep.embedded.storage.TableStorage;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.engine.EngineException;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.RowChange.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * The rows that a statement deletes or updates, each named by its file and its place there. It says
 * nothing of how the change is stored.
 *
 * @param relation SQL with the outputs of {@link dev.skep.hiveql.analysis.Analyzer#changedRows}
 * @param files those that hold a deleted or updated row
 */
public record ChangedRows(
    String relation, TableDefinition table, List<InFile> files, long inserted) {
  /** The changes to one file. */
  public record InFile(int number, ScannedFile scanned, long updated, long deleted) {}

  /** Reads the stored rows of the statement's query, and refuses a row that is matched twice. */
  public static ChangedRows read(
      CatalogTransaction catalog, TableStorage storage, Table table, Table held, RowChange change) {
    List<Partition> whole = catalog.partition(held, PartitionSpec.NONE).stream().toList();
    List<DataFile> stored = catalog.files(held, whole).getOrDefault(PartitionSpec.NONE, List.of());
    int width = table.definition().schema().allColumns().size();
    String relation =
        "(SELECT *, %s AS change_action, %s AS change_file, %s AS %s FROM %s)"
            .formatted(
                CompiledQuery.column(width),
                CompiledQuery.column(width + 1),
                CompiledQuery.column(width + 2),
                TableReader.ROW,
                storage.reader().allColumns(held, whole.get(0), stored));
    String counts =
        "SELECT change_file, %s, %s, %s, %s FROM %s GROUP BY change_file ORDER BY change_file"
            .formatted(
                count(Action.INSERT),
                count(Action.UPDATE),
                count(Action.DELETE),
                change.verb() == RowChange.Verb.MERGE
                    ? "count(%1$s) - count(DISTINCT %1$s)".formatted(TableReader.ROW)
                    : "0",
                relation);
    List<ScannedFile> scanned = storage.formats().fileNumbers().all();
    return storage
        .formats()
        .executor()
        .query(
            counts,
            result -> {
              List<InFile> files = new ArrayList<>();
              long inserted = 0;
              while (result.next()) {
                inserted += result.getLong(2);
                if (result.getLong(5) > 0) {
                  throw matchedTwice(change, table, scanned.get(result.getInt(1)).partition());
                } else if (result.getLong(3) + result.getLong(4) > 0) {
                  int number = result.getInt(1);
                  files.add(
                      new InFile(
                          number, scanned.get(number), result.getLong(3), result.getLong(4)));
                }
              }
              return new ChangedRows(relation, table.definition(), files, inserted);
            });
  }

  /** A query for the places, as {@link TableReader#ROW}, of a file's rows that are deleted. */
  String deleted(InFile file) {
    return select(TableReader.ROW, file, is(Action.DELETE));
  }

  /** The same for those that are deleted or updated. */
  String replaced(InFile file) {
    return select(TableReader.ROW, file, "NOT " + is(Action.KEEP));
  }

  /** A query for a file's updated rows, like that of {@link TableReader#numberedRows}. */
  String updated(InFile file) {
    return select(columns(), file, is(Action.UPDATE));
  }

  /** The data columns and the row's place. */
  String columns() {
    StringJoiner columns = new StringJoiner(", ");
    IntStream.range(0, table.columns().size())
        .mapToObj(CompiledQuery::column)
        .forEach(columns::add);
    return columns.add(TableReader.ROW).toString();
  }

  private String select(String columns, InFile file, String condition) {
    return "SELECT %s FROM %s WHERE change_file = %s AND %s"
        .formatted(columns, relation, file.number(), condition);
  }

  private static String count(Action action) {
    return "count(*) FILTER (" + is(action) + ")";
  }

  private static String is(Action action) {
    return "change_action = " + action.ordinal();
  }

  private static EngineException matchedTwice(
      RowChange change, Table table, PartitionSpec partition) {
    return new EngineException(
        EngineException.Kind.DATA,
        "%s: MERGE matches a row of %s with more than one row of its source, so it is unclear which applies. Keep one source row for each key, as QUALIFY row_number() OVER (...) = 1 does."
            .formatted(change.position(), (table.name() + " " + partition).strip()),
        null);
  }
}
