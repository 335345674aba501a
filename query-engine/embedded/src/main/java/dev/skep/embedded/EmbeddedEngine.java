package dev.skep.embedded;

import dev.skep.auto.SharedCatalog;
import dev.skep.duckdb.SpillArea;
import dev.skep.embedded.diff.PreviewLog;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.expression.text.NumberReaders;
import dev.skep.embedded.overlay.TrialIsolation;
import dev.skep.embedded.rehearsal.RehearsalWarehouse;
import dev.skep.embedded.session.HiveVersion;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.warehouse.StorageFailures;
import dev.skep.embedded.warehouse.Warehouse;
import dev.skep.engine.Author;
import dev.skep.engine.Dependency;
import dev.skep.engine.History;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.ReservedWords;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.parser.TableReferences;
import dev.skep.hiveql.tree.Statement;
import dev.skep.preview.Baseline;
import dev.skep.preview.Overlays;
import dev.skep.preview.Preview;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The embedded engine: a warehouse, and a pool of DuckDB instances that run queries over it. */
final class EmbeddedEngine implements QueryEngine, History, Overlays, SharedCatalog {
  private final Warehouse warehouse;
  private final HiveVersion version;
  private final EngineMode mode;
  private final SpillArea spillArea;

  EmbeddedEngine(Warehouse warehouse, HiveVersion version, EngineMode mode) {
    this.warehouse = warehouse;
    this.version = version;
    this.mode = mode;
    this.spillArea = new SpillArea(warehouse::newWorkPath);
  }

  @Override
  public EmbeddedSession openSession(SessionOptions options) {
    SessionState state = new SessionState(options, version);
    Executor executor = new Executor(spillArea);
    NumberReaders.functions().forEach(executor::define);
    mode.warmUp(executor);
    return new EmbeddedSession(warehouse, mode, state, executor, options.messages());
  }

  @Override
  public QueryEngine rehearsal() {
    return new EmbeddedEngine(new RehearsalWarehouse(warehouse), version, EngineMode.REHEARSAL);
  }

  @Override
  public QueryEngine limitedTo(LongSupplier bytes) {
    EmbeddedEngine whole = this;
    return new QueryEngine() {
      @Override
      public Session openSession(SessionOptions options) {
        EmbeddedSession session = whole.openSession(options);
        session.readLimit = Optional.of(bytes);
        return session;
      }

      @Override
      public QueryEngine rehearsal() {
        return whole.rehearsal();
      }

      @Override
      public Set<TableName> viewSources(TableName name) {
        return whole.viewSources(name);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Versioning beginVersioning(SessionOptions options, Author author) {
    EmbeddedSession session = openSession(options);
    TransactionContext context = session.newContext(author);
    return new Versioning(
        session, session.begin(context), context.warehouseTransaction().ownVersion());
  }

  @Override
  public void betweenCommits(Runnable action) {
    warehouse.betweenCommits(action);
  }

  @Override
  public QueryEngine over(QueryEngine base) {
    Warehouse theirs = ((EmbeddedEngine) base).warehouse;
    close();
    return new EmbeddedEngine(
        EmbeddedEngineProvider.overlay(warehouse.context(), theirs, new TrialIsolation(theirs)),
        version,
        mode);
  }

  @Override
  public Preview preview(Baseline baseline, boolean runsTransforms) {
    return new EmbeddedPreview(warehouse, version, new PreviewLog(baseline, runsTransforms));
  }

  @Override
  public Set<TableName> viewSources(TableName name) {
    return StorageFailures.reported("", () -> warehouse.definitions().table(name))
        .flatMap(table -> table.definition().view())
        .map(
            view -> {
              SqlText text = SqlText.ofFile(view.text(), "view " + name);
              Statement query = new SqlParser(ReservedWords.PERMISSIVE).statement(text);
              return TableReferences.of(query, view.database()).reads();
            })
        .orElse(Set.of());
  }

  @Override
  public List<Dependency.Definition> definitionsAtUpgrade() {
    return Fingerprints.of(
        StorageFailures.reported("", () -> warehouse.definitions().entriesAtUpgrade()));
  }

  @Override
  public Restoration restore(Request request, RestoreHook hook, Consumer<String> messages) {
    return StorageFailures.reported("", () -> warehouse.restore(request, hook, messages));
  }

  @Override
  public void tidy(Consumer<String> messages) {
    warehouse.tidy(messages);
  }

  @Override
  public void close() {
    spillArea.close();
    warehouse.close();
  }
}
