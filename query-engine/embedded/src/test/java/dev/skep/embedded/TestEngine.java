package dev.skep.embedded;

import dev.skep.engine.Author;
import dev.skep.engine.CommitHook;
import dev.skep.engine.EngineContext;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.SqlText;
import dev.skep.store.Store;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** An embedded engine on an empty warehouse. */
public final class TestEngine implements AutoCloseable {
  private final Store store;
  private final QueryEngine engine;

  public TestEngine(Path project) {
    store = Store.sqlite(project.resolve("store.db"));
    engine = open(project, store);
  }

  static QueryEngine open(Path project, Store store) {
    return new EmbeddedEngineProvider()
        .open(
            new EngineContext(
                project,
                project.resolve("warehouse"),
                store,
                Clock.systemUTC(),
                Duration.ofDays(7),
                Map.of()));
  }

  /** Commits a script in a new session, and gives its rows with {@code |} between the values. */
  public List<String> sql(String script) {
    List<String> rows = new ArrayList<>();
    try (Session session = engine.openSession(SessionOptions.plain(ZoneOffset.UTC, line -> {}));
        Transaction transaction = session.begin(Author.USER)) {
      transaction.execute(
          SqlText.ofFile(script, "test.sql"),
          row -> rows.add(row.stream().map(String::valueOf).collect(Collectors.joining("|"))));
      transaction.commit(CommitHook.NONE);
    }
    return rows;
  }

  @Override
  public void close() {
    engine.close();
    store.close();
  }
}
