package dev.skep.embedded;

import dev.skep.embedded.diff.PreviewLog;
import dev.skep.embedded.diff.TableComparison;
import dev.skep.embedded.files.Disk;
import dev.skep.embedded.overlay.OverlayBackend;
import dev.skep.embedded.overlay.OverlayWarehouse;
import dev.skep.embedded.session.HiveVersion;
import dev.skep.embedded.warehouse.Warehouse;
import dev.skep.engine.Author;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableName;
import dev.skep.preview.Preview;
import dev.skep.preview.TableDiff;
import dev.skep.store.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * An overlay whose own warehouse and store are scratch files of the base. They are deleted when it
 * closes or, after a crash, by the base's recovery.
 */
final class EmbeddedPreview implements Preview {
  private static final Position POSITION = Position.startOf("skep diff");

  private final Path folder;
  private final Store store;
  private final PreviewLog log;
  private final Warehouse base;
  private final OverlayWarehouse warehouse;
  private final EmbeddedEngine engine;

  EmbeddedPreview(Warehouse base, HiveVersion version, PreviewLog log) {
    this.folder = base.newWorkPath();
    this.store = Store.sqlite(folder.resolve("store.db"));
    this.log = log;
    this.base = base;
    this.warehouse =
        EmbeddedEngineProvider.overlay(
            base.context().keepingTo(folder.resolve("warehouse"), store), base, log);
    this.engine = new EmbeddedEngine(warehouse, version, EngineMode.LIVE);
  }

  @Override
  public List<TableDiff> compare(SessionOptions options, List<String> key, Set<String> ignored) {
    try (EmbeddedSession session = engine.openSession(options)) {
      TransactionContext context = session.newContext(Author.USER);
      try (Transaction unusedTransaction = session.begin(context);
          OverlayBackend overlay = warehouse.inspect(context)) {
        List<TableDiff> tables = new ArrayList<>();
        List<TableName> names =
            context.evaluate(POSITION, wiring -> TableComparison.tablesOf(overlay, log));
        log.checkOtherTables(base, names);
        for (TableName table : names) {
          tables.add(
              context.evaluate(
                  POSITION,
                  wiring ->
                      new TableComparison(
                              overlay,
                              log,
                              wiring.reader(),
                              wiring.executor(),
                              POSITION,
                              key,
                              ignored)
                          .of(table)));
        }
        return tables;
      }
    }
  }

  @Override
  public List<String> notes() {
    return log.notes();
  }

  @Override
  public List<String> doubts() {
    return log.doubts();
  }

  @Override
  public Session openSession(SessionOptions options) {
    return engine.openSession(options);
  }

  @Override
  public QueryEngine rehearsal() {
    return engine.rehearsal();
  }

  @Override
  public Set<TableName> viewSources(TableName name) {
    return engine.viewSources(name);
  }

  @Override
  public void close() {
    try (store) {
      engine.close();
    } finally {
      new Disk(Disk.Probe.NONE).deleteTree(folder);
    }
  }
}
