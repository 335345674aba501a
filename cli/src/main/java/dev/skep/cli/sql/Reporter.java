package dev.skep.cli.sql;

import dev.skep.cli.Workspace;
import dev.skep.hiveql.SqlText;
import dev.skep.task.TaskFailure;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.util.OptionalLong;

/** Tells the user how statements went. */
final class Reporter {
  private final Workspace workspace;
  private final boolean silent;
  private final boolean echo;
  private volatile boolean anyFailed;

  Reporter(Workspace workspace, boolean silent, boolean echo) {
    this.workspace = workspace;
    this.silent = silent;
    this.echo = echo;
  }

  PrintStream out() {
    return workspace.console().out();
  }

  boolean anyFailed() {
    return anyFailed;
  }

  void note(String line) {
    if (!silent) {
      workspace.tell(line);
    }
  }

  void starting(SqlText statement) {
    if (echo) {
      workspace.tell(statement.text().strip());
    }
  }

  void done(long startNanos, OptionalLong rows) {
    out().flush();
    if (!silent) {
      BigDecimal seconds = BigDecimal.valueOf((System.nanoTime() - startNanos) / 1_000_000, 3);
      note(
          "OK\nTime taken: "
              + seconds
              + " seconds"
              + (rows.isPresent() ? ", Fetched: " + rows.getAsLong() + " row(s)" : ""));
    }
  }

  void failed(Throwable failure) {
    anyFailed = true;
    out().flush();
    if (failure instanceof ResultPrinter.ReaderGone) {
      note("Stopped, because the output is closed or its disk is full.");
    } else {
      workspace.tell("FAILED: " + TaskFailure.of(failure).getMessage());
      workspace.trace(failure);
    }
  }
}
