package dev.skep.embedded.storage;

import dev.skep.embedded.StatementContext;
import dev.skep.formats.duckdb.JavaScan;
import java.util.ArrayList;
import java.util.List;

/** The Java scans that a statement's SQL refers to, closed when it ends. */
final class OpenScans implements AutoCloseable {
  private final List<JavaScan> scans = new ArrayList<>();
  private long splits;

  /** Returns what to put after FROM. */
  static String use(StatementContext context, ScanRequest request, JavaScan scan) {
    OpenScans open = context.perStatement(OpenScans.class, OpenScans::new);
    open.scans.add(scan);
    context.executor().once("java scans", JavaScan::prepare);
    long firstSplit = open.splits;
    open.splits += scan.splitCount();
    return request.positions() ? scan.sqlWithPositions(firstSplit) : scan.sql();
  }

  @Override
  public void close() {
    scans.forEach(JavaScan::close);
  }
}
