package dev.skep.auto;

import dev.skep.engine.Author;
import dev.skep.engine.Progress;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.RemoteStorage;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.TableName;
import java.util.Set;

/**
 * The cluster side of an auto engine, for one task. Its transactions are {@link LargeTransaction}s.
 *
 * @param inputs the tables that the task may read
 */
record LargeEngine(QueryEngine cluster, QueryEngine embedded, Set<TableName> inputs)
    implements QueryEngine {
  @Override
  public Session openSession(SessionOptions options) {
    Session session = cluster.openSession(options);
    // The task's other settings may be such as only the cluster accepts.
    SessionOptions plain =
        SessionOptions.plain(options.zone(), options.messages())
            .withSettings(RemoteStorage.hadoopSettingsIn(options.settings()));
    return new Session() {
      @Override
      public Transaction begin(Author author) {
        return new LargeTransaction(
            session.begin(author), new CatalogVersions(embedded, plain, author, inputs));
      }

      @Override
      public void cancel() {
        session.cancel();
      }

      @Override
      public Progress progress() {
        return session.progress();
      }

      @Override
      public void close() {
        session.close();
      }
    };
  }

  @Override
  public QueryEngine rehearsal() {
    return cluster.rehearsal();
  }

  @Override
  public Set<TableName> viewSources(TableName name) {
    return embedded.viewSources(name);
  }

  /** Both engines belong to the project. */
  @Override
  public void close() {}
}
