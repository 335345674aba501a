package dev.skep.rerun;

import dev.skep.engine.Transaction;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.PartitionPredicate;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableSchema;
import dev.skep.ledger.entry.RecordedWrite;
import dev.skep.task.Queries;
import java.util.List;

/** Recognizes an append of the very rows that another program has already put in a partition. */
final class DoubledRows {
  private static final Position LEDGER = Position.startOf("the ledger");

  private DoubledRows() {}

  /**
   * Whether the append has made the partition twice as large, with each row an even number of
   * times. Timestamps and doubles are ignored, since two runs of one job may differ in them.
   */
  static boolean madeBy(RecordedWrite append, Transaction transaction) {
    TableSchema table = transaction.table(append.table()).orElseThrow();
    List<String> compared =
        table.columns().stream()
            .filter(column -> isStable(column.type()))
            .map(Column::name)
            .toList();
    if (compared.isEmpty() || append.rows().isEmpty()) {
      return false;
    }
    Queries queries = new Queries(transaction, LEDGER);
    List<Object> rows =
        List.of(
            " FROM ",
            table.name().sql(),
            " WHERE ",
            PartitionPredicate.of(table, List.of(append.partition())));
    return queries.count("SELECT count(*)", rows) == 2 * append.rows().getAsLong()
        && queries.count(
                "SELECT count(*) FROM (SELECT 1 AS unpaired",
                rows,
                " GROUP BY " + Queries.names(compared),
                " HAVING count(*) % 2 = 1) odd")
            == 0;
  }

  private static boolean isStable(HiveType type) {
    return type.isIntegral() || type.isText() || type instanceof HiveType.DecimalType;
  }
}
