package dev.skep.tasks.export;

import dev.skep.duckdb.BorrowedDuckDb;
import dev.skep.formats.parquet.ParquetRows;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskFailure;
import dev.skep.tasks.jdbc.ExternalDatabase;
import dev.skep.tasks.jdbc.TableReplacement;
import dev.skep.tasks.source.TaskMonitor;
import dev.skep.yaml.Template;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/** One attempt at an {@link Export} to a database's table. */
record TableExport(Export task, Template table, TaskContext context) {
  void run() {
    ExternalDatabase database = ExternalDatabase.of(task.connection().orElseThrow(), context);
    String name = database.table(table, context);
    database.localFile().ifPresent(file -> context.requireWritable(file, table.position()));
    Optional<String> periodColumn = task.periodColumn(context);
    Unloaded.of(task.selection().query(context, false), /* packed= */ false, context)
        .ifPresent(
            result -> context.afterChecks(() -> replace(database, name, periodColumn, result)));
  }

  private void replace(
      ExternalDatabase database, String name, Optional<String> periodColumn, Unloaded result) {
    try (BorrowedDuckDb instance =
            BorrowedDuckDb.borrow(context.memoryLimit(), new TaskMonitor(context));
        TableReplacement replacement =
            new TableReplacement(database, name, table.position(), context)) {
      long replaced =
          replacement.replace(periodColumn, new ParquetRows(result.parquet(), instance));
      if (result.rows() == 0 && replaced > 0 && !task.allowEmpty()) {
        throw TaskFailure.data(
            "%s: The result is empty, and would replace %d rows in %s. If that is meant, set 'allow_empty: true'."
                .formatted(table.position(), replaced, name));
      }
      replacement.commit();
      context.exported(result.rows(), 0, 0);
      context.log("Replaced " + replaced + " rows of " + name + " with " + result.rows());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
