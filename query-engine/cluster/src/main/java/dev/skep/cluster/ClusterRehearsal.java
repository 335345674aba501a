package dev.skep.cluster;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.cluster.session.SessionSettings;
import dev.skep.cluster.statement.ClusterStatementRunner;
import dev.skep.engine.Author;
import dev.skep.engine.CommitHook;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.EngineContext;
import dev.skep.engine.EngineProvider;
import dev.skep.engine.ForwardingTransaction;
import dev.skep.engine.Progress;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.RowSink;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import dev.skep.hiveql.parser.TableReferences;
import dev.skep.hiveql.tree.Statement;
import dev.skep.project.Project;
import dev.skep.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Analyzes statements with the embedded engine, over empty copies of the cluster's tables. The
 * cluster is only asked what its tables' columns are.
 */
final class ClusterRehearsal implements QueryEngine {
  private final ClusterEngine cluster;
  private final ClusterSession metadata;
  private final Metastore metastore;
  private final Path folder;
  private final Store store;
  private final QueryEngine embedded;
  private final QueryEngine analyzer;

  /** Names that the cluster has been asked about, so that a dropped table does not come back. */
  private final Set<TableName> asked = new HashSet<>();

  ClusterRehearsal(ClusterEngine cluster, EngineContext context) {
    this.cluster = cluster;
    this.metadata = cluster.openPlainSession();
    this.metastore = new Metastore(metadata.connection());
    try {
      this.folder = Files.createTempDirectory("skep-rehearsal");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.store = Store.sqlite(folder.resolve("skep.db"));
    this.embedded =
        EngineProvider.of(Project.EMBEDDED_ENGINE)
            .orElseThrow()
            .open(
                new EngineContext(
                    context.project(),
                    folder.resolve("warehouse"),
                    store,
                    context.clock(),
                    Duration.ZERO,
                    context.options()));
    this.analyzer = embedded.rehearsal();
  }

  @Override
  public Session openSession(SessionOptions options) {
    Session session = analyzer.openSession(forAnalyzer(options));
    return new Session() {
      @Override
      public Transaction begin(Author author) {
        return new Rehearsed(session.begin(author), options);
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

  /** Without the settings that only a cluster follows, which the embedded engine refuses. */
  private SessionOptions forAnalyzer(SessionOptions options) {
    Map<String, String> settings = new LinkedHashMap<>(options.settings());
    settings
        .entrySet()
        .removeIf(setting -> isOnlyForCluster(withSettings(options, Map.ofEntries(setting))));
    return withSettings(options, settings);
  }

  private boolean isOnlyForCluster(SessionOptions options) {
    try (Session unused = analyzer.openSession(options)) {
      return false;
    } catch (HiveQlException e) {
      return e.code() == Code.UNSUPPORTED;
    }
  }

  private static SessionOptions withSettings(SessionOptions options, Map<String, String> settings) {
    return new SessionOptions(
        options.principal(),
        options.zone(),
        settings,
        options.places(),
        options.variables(),
        options.memoryBytes(),
        options.messages());
  }

  @Override
  public QueryEngine rehearsal() {
    return cluster.rehearsal();
  }

  @Override
  public void close() {
    analyzer.close();
    embedded.close();
    store.close();
    metadata.close();
    try {
      PathUtils.deleteDirectory(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class Rehearsed extends ForwardingTransaction {
    private final Transaction inner;
    private final SessionOptions options;
    private final SessionSettings variables;
    private final Set<TableName> copied = new HashSet<>();
    private String database = TableName.DEFAULT_DATABASE;

    Rehearsed(Transaction inner, SessionOptions options) {
      super(inner);
      this.inner = inner;
      this.options = options;
      this.variables = new SessionSettings(metadata.flavor(), options);
    }

    @Override
    public void execute(SqlText script, RowSink results) {
      ClusterStatementRunner.forEach(
          script, variables::substituted, text -> analyze(text, results));
    }

    private void analyze(SqlText text, RowSink results) {
      Statement statement;
      try {
        statement = ClusterStatementRunner.parse(text);
      } catch (HiveQlException unknown) {
        leaveToCluster(unknown);
        return;
      }
      copyTables(statement);
      if (statement instanceof Statement.SetValue set) {
        variables.note(set);
      } else if (statement instanceof Statement.Use use) {
        copyDatabase(use.database().name(), use.position());
        database = use.database().name();
      }
      try {
        inner.execute(text, results);
      } catch (HiveQlException e) {
        if (!mayRunOnCluster(statement, e)) {
          throw e;
        } else if (!(statement instanceof Statement.SetValue)) {
          leaveToCluster(e);
        }
      }
    }

    /** The cluster has functions, jars and features that Skep knows nothing of. */
    private boolean mayRunOnCluster(Statement statement, HiveQlException e) {
      return e.code() == Code.UNSUPPORTED
          || variables.isSparkDialect()
          || (e.code() == Code.NOT_FOUND && e.reason().contains("function"))
          || statement instanceof Statement.ResourceCommand
          || statement instanceof Statement.CreateFunction;
    }

    private void leaveToCluster(HiveQlException e) {
      options.messages().accept(e.getMessage() + " It is left to the cluster, unchecked.");
    }

    private void copyTables(Statement statement) {
      TableReferences references = TableReferences.of(statement, database);
      Stream.of(references.reads(), references.writes(), references.defines())
          .flatMap(Set::stream)
          .forEach(name -> copy(name, statement.position()));
    }

    private void copy(TableName name, Position position) {
      if (asked.contains(name) || !copied.add(name) || inner.table(name).isPresent()) {
        return;
      }
      copyDatabase(name.database(), position);
      Optional<TableSchema> stored = metastore.table(name).map(StoredTable::schema);
      if (stored.isPresent()) {
        List<Column> partitionColumns = stored.get().partitionColumns();
        define(
            "CREATE TABLE %s %s%s STORED AS PARQUET"
                .formatted(
                    name.sql(),
                    Column.sql(stored.get().columns()),
                    partitionColumns.isEmpty()
                        ? ""
                        : " PARTITIONED BY " + Column.sql(partitionColumns)),
            position);
      }
    }

    private void copyDatabase(String name, Position position) {
      metadata.connection().setPosition(position);
      if (metastore.databases().contains(name)) {
        define("CREATE DATABASE IF NOT EXISTS " + Quoting.name(name), position);
      }
    }

    private void define(String statement, Position position) {
      inner.execute(SqlText.generated(statement, position));
    }

    @Override
    public List<Column> describe(SqlText query) {
      SqlText text = variables.substituted(query);
      Statement statement = null;
      try {
        statement = ClusterStatementRunner.parse(text);
        copyTables(statement);
        return inner.describe(text);
      } catch (HiveQlException e) {
        if (statement != null && !mayRunOnCluster(statement, e)) {
          throw e;
        }
        return describeOnCluster(text, e);
      }
    }

    private List<Column> describeOnCluster(SqlText query, HiveQlException unknown) {
      try (Transaction transaction = metadata.begin(Author.USER)) {
        return transaction.describe(query);
      } catch (HiveQlException there) {
        throw unknown;
      }
    }

    @Override
    public long unload(SqlText query, Path parquet, boolean packed) {
      describe(query);
      return inner.unload(query, parquet, packed);
    }

    @Override
    public Optional<TableSchema> table(TableName name) {
      copy(name, Position.startOf(name.toString()));
      return inner.table(name);
    }

    @Override
    public CommitOutcome commit(CommitHook hook) {
      asked.addAll(copied);
      return inner.commit(hook);
    }
  }
}
