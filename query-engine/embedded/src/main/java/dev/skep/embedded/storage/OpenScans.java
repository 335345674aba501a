package dev.skep.embedded.storage;

import dev.skep.embedded.StatementContext;
import dev.skep.formats.duckdb.JavaScan;
import java.util.ArrayList;
import java.util.List;

/** The Java scans that a statement's SQL refers to, closed when it ends. */
final class OpenScans implements AutoCloseable {
  private final List<JavaScan> scans = new ArrayList<>();

  /** Returns what to put after FROM. */
  static String use(StatementContext context, JavaScan scan) {
    context.perStatement(OpenScans.class, OpenScans::new).scans.add(scan);
    context.executor().once("java scans", JavaScan::prepare);
    return scan.sql();
  }

  @Override
  public void close() {
    scans.forEach(JavaScan::close);
  }
}
