package dev.skep.cluster.statement;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.publish.PartitionLog;
import dev.skep.cluster.publish.PublishLocks;
import dev.skep.cluster.publish.StagedWritePublisher;
import dev.skep.cluster.publish.TransactionTables;
import dev.skep.cluster.rewrite.OpaqueQuery;
import dev.skep.cluster.rewrite.Rewrite;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.cluster.session.FigureTotals;
import dev.skep.cluster.session.ScratchTables;
import dev.skep.cluster.session.SessionConnection;
import dev.skep.cluster.transfer.Transfers;
import dev.skep.cluster.translation.HiveRefusals;
import dev.skep.cluster.translation.Passthrough;
import dev.skep.cluster.translation.SparkListings;
import dev.skep.cluster.translation.SparkOnly;
import dev.skep.engine.EngineException;
import dev.skep.engine.RowSink;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.ReservedWords;
import dev.skep.hiveql.parser.Scripts;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.parser.TableReferences;
import dev.skep.hiveql.parser.Variables;
import dev.skep.hiveql.tree.AlterTable;
import dev.skep.hiveql.tree.ColumnDefinition;
import dev.skep.hiveql.tree.CreateTable;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.PartitionValue;
import dev.skep.hiveql.tree.QualifiedName;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.Show;
import dev.skep.hiveql.tree.Statement;
import dev.skep.placeholder.SecretDefinitions;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Runs the statements of a script. Settings change the session, INSERTs and new tables are staged,
 * and other statements take effect on the cluster at once.
 */
public final class ClusterStatementRunner {
  /** Matches an unparsed statement that may add its rows twice if it is retried. */
  private static final Pattern MAY_APPEND =
      Pattern.compile("(?is)(insert|merge|update|load|import|(from|with)\\b.*\\binsert)\\b.*");

  private static final Pattern QUERY = Pattern.compile("(?is)(select|with)\\b.*");

  private final ClusterSession session;
  private final SessionConnection connection;
  private final Metastore metastore;
  private final TransactionTables tables;
  private final PartitionLog log;
  private final ClusterScans scans;
  private final InsertStager inserts;
  private final Transfers transfers;
  private final FigureTotals totals;
  private final StagedWritePublisher publisher;
  private final SparkStatements spark;
  private final Passthrough passthrough;
  private final DefinitionStager definitions;
  private boolean irrevocable;
  private boolean checked;

  public ClusterStatementRunner(
      ClusterSession session,
      Metastore metastore,
      TransactionTables tables,
      PartitionLog log,
      ScratchTables scratch,
      Transfers transfers,
      FigureTotals totals) {
    this.totals = totals;
    this.session = session;
    this.connection = session.connection();
    this.metastore = metastore;
    this.tables = tables;
    this.log = log;
    this.transfers = transfers;
    this.publisher = new StagedWritePublisher(session, metastore, tables, log);
    this.scans = new ClusterScans(session, metastore, tables, this::publishEarly);
    this.inserts = new InsertStager(session, metastore, tables, scratch);
    this.spark =
        new SparkStatements(
            session, metastore, new TranslatedScans(session, metastore, tables, scans), inserts);
    this.passthrough = new Passthrough(session);
    this.definitions =
        new DefinitionStager(
            session, metastore, tables, scratch, totals, log.isOfTask(), this::publishEarly);
  }

  /** Lets queries read a relation of staged files as a table. */
  public void adopt(TableName name, List<Column> columns, String relation) {
    scans.adopt(name, relation);
    spark.adopt(name, columns);
  }

  public ClusterQueries queries() {
    return new ClusterQueries(session, scans, spark);
  }

  public StagedWritePublisher publisher() {
    return publisher;
  }

  public void expectChecks() {
    checked = true;
  }

  /** Whether rows have changed on the cluster already. */
  public boolean isIrrevocable() {
    return irrevocable;
  }

  /** Parses with Skep's grammar, which throws for a statement that it does not know. */
  public static Statement parse(SqlText text) {
    return new SqlParser(ReservedWords.PERMISSIVE).statement(text);
  }

  /**
   * Splits a script, and substitutes each statement's variables just before that statement runs.
   */
  public static void forEach(
      SqlText script, UnaryOperator<SqlText> variables, Consumer<SqlText> action) {
    for (SqlText written : Scripts.split(script)) {
      SqlText text = variables.apply(written);
      // A variable may hold nothing, or several statements.
      (Scripts.argumentOf("set", text).isPresent() ? List.of(text) : Scripts.split(text))
          .forEach(action);
    }
  }

  public void execute(SqlText script, RowSink results) {
    forEach(script, session.settings()::substituted, text -> run(text, results));
  }

  private void run(SqlText text, RowSink results) {
    connection.setPosition(text.positionOf(0));
    connection.throwIfCancelled();
    Statement statement;
    try {
      statement = parse(text);
    } catch (HiveQlException unknown) {
      runUnknown(text, unknown, results);
      return;
    }
    SecretDefinitions.check(text, statement, session.cluster().context().secrets());
    if (statement instanceof Statement.SetValue set && !set.isVariable() && spark.translates()) {
      spark.check(set);
    }
    if (new ClusterSettingStatements(session.settings(), connection).run(statement, results)) {
      return;
    } else if (statement instanceof Statement.ResourceCommand) {
      connection.run(text.text(), results, null);
      return;
    }
    if (session.settings().substitutes()) {
      Variables.checkUnset(text, statement, session::warn);
    }
    if (statement instanceof RowChange change) {
      admit(change);
    }
    new ClusterWriteGuard(session).admit(statement);
    if (computes(statement)) {
      session.zone().admit(text::text);
    }
    if (definitions.mustBePublishedFor(statement, text)) {
      publishEarly();
    }
    Rewrite rewrite = new Rewrite(text);
    Delivery delivery = Delivery.asWritten(rewrite, scans);
    if (spark.translates()) {
      new HiveRefusals(session, metastore).check(text, statement);
      try {
        if (spark.answer(statement, results, totals)) {
          return;
        }
        delivery = spark.deliveryOf(statement, rewrite);
      } catch (SparkOnly e) {
        passthrough.log(e);
      }
    }
    run(rewrite, delivery, results);
    spark.record(statement);
  }

  /** The cluster changes the rows in place, so nothing can hold the statement back. */
  private void admit(RowChange change) {
    if (spark.translates()) {
      throw change.error(
          Code.UNSUPPORTED,
          "Spark cannot run %s on Hive's tables. Use INSERT OVERWRITE, or another engine. %s"
              .formatted(change.verb(), Passthrough.HOW_TO_RUN_AS_WRITTEN));
    }
    refuseIfChecked(
        "cannot hold this " + change.verb() + " back until the task's checks have passed");
  }

  private static boolean computes(Statement statement) {
    return statement instanceof RowChange
        || statement instanceof Statement.QueryStatement
        || statement instanceof Insert
        || statement instanceof Statement.CreateMacro
        || (statement instanceof CreateTable create && create.query() != null);
  }

  private void run(Rewrite rewrite, Delivery delivery, RowSink results) {
    Statement statement = rewrite.statement();
    if (definitions.hold(rewrite, delivery)) {
      return;
    }
    if (statement instanceof Statement.QueryStatement) {
      delivery.redirectScans(true);
      delivery.send(sql -> connection.run(sql, results, totals));
    } else if (statement instanceof Insert insert && inserts.canStage(insert)) {
      delivery.redirectScans(true);
      new ClusterTemporaryTables(session, rewrite).redirect();
      List<Runnable> afterwards = inserts.redirect(insert, rewrite);
      session
          .settings()
          .with(
              session.flavor().scratchSettings(),
              connection,
              () -> delivery.send(sql -> connection.run(sql, RowSink.DISCARD, totals)));
      afterwards.forEach(Runnable::run);
    } else if (!(statement instanceof AlterTable alter && inserts.alter(alter, rewrite))) {
      passOn(rewrite, delivery, results);
    }
  }

  /** Runs a statement that takes effect at once. */
  private void passOn(Rewrite rewrite, Delivery delivery, RowSink results) {
    Statement statement = rewrite.statement();
    ClusterTemporaryTables temporary = new ClusterTemporaryTables(session, rewrite);
    boolean stored = !temporary.isSubject();
    if (stored
        && statement instanceof AlterTable alter
        && (alter.change() instanceof AlterTable.Rename
            || alter.change() instanceof AlterTable.RenamePartition)) {
      refuseIfChecked("cannot hold this RENAME back until the task's checks have passed");
    }
    if (stored && mustFollowWrites(statement)) {
      publishEarly();
    }
    boolean reads =
        statement instanceof CreateTable
            || statement instanceof Insert
            || statement instanceof RowChange;
    boolean creates =
        statement instanceof CreateTable create
            && create.query() != null
            && metastore.table(create.name().resolve(session.database())).isEmpty();
    delivery.redirectScans(reads);
    temporary.redirect();
    if (statement instanceof Statement.Load load && load.local()) {
      transfers.redirect(load, rewrite, spark.translates() && takesOnlyOrc(load));
    }
    if (stored && mayAppend(statement)) {
      refuseRepetition(rewrite.written(rewrite.root()));
    }
    if (statement instanceof Show || statement instanceof Statement.Explain) {
      boolean listsPartitions = statement instanceof Show.Partitions && spark.translates();
      connection.run(
          rewrite.text(),
          listsPartitions
              ? new SparkListings(session, metastore)
                  .partitionsAsInHive((Show.Partitions) statement, results)
              : results,
          null);
    } else {
      change(rewrite, delivery, reads ? totals : null);
    }
    temporary.update();
    if (statement instanceof Statement.Use use) {
      session.use(use.database().name());
    } else if (stored && (creates || !(statement instanceof CreateTable))) {
      markChanged(statement, rewrite);
    }
  }

  /** Hive checks the files that it loads, and Spark does not. */
  private boolean takesOnlyOrc(Statement.Load load) {
    return session.settings().isOn("hive.fileformat.check", true)
        && new SparkListings(session, metastore)
            .table(load.table())
            .details()
            .fact("Serde Library")
            .orElse("")
            .endsWith(".OrcSerde");
  }

  /**
   * Runs DDL. A backfill's periods race to create a table or add its columns, so losing that race
   * is not an error.
   */
  private void change(Rewrite rewrite, Delivery delivery, @Nullable FigureTotals measure) {
    Statement statement = rewrite.statement();
    boolean addsColumns = columnsPresent(statement).filter(present -> !present).isPresent();
    try {
      delivery.send(sql -> connection.run(sql, RowSink.DISCARD, measure));
    } catch (EngineException | HiveQlException e) {
      metastore.forgetAllBut(tables::isStaged);
      if ((statement instanceof Statement.CreateDatabase database && database.ifNotExists())
          || (statement instanceof CreateTable table
              && table.ifNotExists()
              && table.query() == null)) {
        connection.run(rewrite.text());
      } else if (!addsColumns || !columnsPresent(statement).orElse(false)) {
        throw e;
      }
    }
    metastore.forgetAllBut(tables::isStaged);
  }

  /** For ADD COLUMNS, whether the table has them all. */
  private Optional<Boolean> columnsPresent(Statement statement) {
    if (statement instanceof AlterTable alter
        && alter.change() instanceof AlterTable.AddColumns added
        && !added.replace()) {
      List<Column> wanted = added.columns().stream().map(ColumnDefinition::column).toList();
      return metastore
          .table(alter.name().resolve(session.database()))
          .map(table -> table.schema().columns().containsAll(wanted));
    }
    return Optional.empty();
  }

  /**
   * Whether staged writes must be published first, because the statement would miss them or destroy
   * their source rows.
   */
  private boolean mustFollowWrites(Statement statement) {
    Function<QualifiedName, TableName> named = name -> name.resolve(session.database());
    if (statement instanceof Show.Partitions show) {
      return tables.isStaged(named.apply(show.table()));
    } else if (statement instanceof Statement.Analyze analyze) {
      return tables.isStaged(named.apply(analyze.table()));
    } else if (statement instanceof Statement.DropTable drop) {
      return !drop.view() && metastore.table(named.apply(drop.name())).isPresent();
    } else if (statement instanceof AlterTable alter) {
      return tables.isStaged(named.apply(alter.name()))
          || !(alter.change() instanceof AlterTable.AddColumns added && !added.replace());
    }
    return statement instanceof Insert
        || statement instanceof RowChange
        || statement instanceof Statement.Load
        || statement instanceof Statement.Truncate
        || statement instanceof Statement.Repair
        || statement instanceof Statement.DropDatabase;
  }

  private static boolean mayAppend(Statement statement) {
    return statement instanceof Insert
        || (statement instanceof RowChange change && change.verb() != RowChange.Verb.DELETE)
        || (statement instanceof Statement.Load load && !load.overwrite());
  }

  /** Gives new versions to the partitions whose rows a statement has changed. */
  private void markChanged(Statement statement, Rewrite rewrite) {
    List<PartitionValue> clause = List.of();
    if (statement instanceof Statement.Load load) {
      clause = load.partition();
    } else if (statement instanceof Statement.Truncate truncate) {
      clause = truncate.partition();
    } else if (statement instanceof AlterTable alter) {
      clause = alter.partition();
      if (alter.change() instanceof AlterTable.AddPartitions
          || alter.change() instanceof AlterTable.DropPartitions) {
        return;
      }
    } else if (statement instanceof Statement.Repair) {
      return;
    }
    for (TableName name : TableReferences.of(statement, session.database()).writes()) {
      Optional<StoredTable> table = metastore.table(name);
      if (table.isPresent()) {
        irrevocable = true;
        tables.markChanged(name, inserts.named(clause, table.get(), rewrite), mayAppend(statement));
      }
    }
  }

  private void runUnknown(SqlText text, HiveQlException unknown, RowSink results) {
    // A command of the shell would run on the server's machine, if anywhere.
    if (text.text().startsWith("!") || unknown.reason().contains("${")) {
      throw unknown;
    }
    passthrough.admit(text, unknown);
    session.zone().admit(text::text);
    Optional<Rewrite> opaque = OpaqueQuery.of(text);
    boolean mayReadWrites =
        !tables.staged().isEmpty() || opaque.isEmpty() || definitions.isReadBy(opaque.get());
    if (tables.hasUnpublished() && mayReadWrites) {
      if (QUERY.matcher(text.text()).matches() && !MAY_APPEND.matcher(text.text()).matches()) {
        throw new HiveQlException(
            unknown.code(),
            unknown.position(),
            unknown.reason()
                + " Only a query that Skep can parse sees the task's unpublished writes.");
      }
      session.warn(
          connection.place()
              + "Skep cannot parse this statement, so the writes before it are published first, unchecked.");
      publishEarly();
    }
    try {
      opaque.ifPresentOrElse(known -> runOpaque(known, results), () -> runAsWritten(text, results));
    } catch (HiveQlException refused) {
      boolean unreadable = refused.reason().matches("(?s).*(ParseException|PARSE_SYNTAX_ERROR).*");
      throw unreadable && unknown.code() == Code.SYNTAX ? unknown : refused;
    }
  }

  private void runOpaque(Rewrite rewrite, RowSink results) {
    new ClusterWriteGuard(session).admit(rewrite.statement());
    run(rewrite, Delivery.asWritten(rewrite, scans), results);
  }

  private void runAsWritten(SqlText text, RowSink results) {
    new ClusterWriteGuard(session).admitUnknown(text);
    if (MAY_APPEND.matcher(text.text()).matches()) {
      refuseRepetition(text.text());
    }
    irrevocable = true;
    metastore.forget();
    connection.run(text.text(), results, totals);
    passthrough.findViews(text.text());
    if (Scripts.argumentOf("use", text).isPresent()) {
      session.use(String.valueOf(connection.rows("SELECT current_database()").get(0).get(0)));
    }
  }

  private void refuseRepetition(String statement) {
    if (!log.store().write(handle -> log.begin(handle, statement))) {
      throw new EngineException(
          EngineException.Kind.DATA,
          connection.place()
              + "An earlier attempt began this statement, which may have added its rows, so it is not retried. Check the table, then start a new run if they are missing.",
          null);
    }
  }

  private void refuseIfChecked(String reason) {
    if (checked) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          connection.position(),
          "On %s, Skep %s. Move the statement to a task without 'checks', or the checks to a later task."
              .formatted(session.flavor().name(), reason));
    }
  }

  private void publishEarly() {
    if (tables.displacesTables()) {
      refuseIfChecked(
          "can run this only once the task's earlier DROP TABLE or RENAME has taken effect, which a failed check could not undo");
    }
    try {
      boolean any = tables.hasUnpublished();
      publisher.publish();
      irrevocable |= any;
    } catch (PublishLocks.Overtaken | StagedWritePublisher.Interrupted e) {
      throw new EngineException(EngineException.Kind.PLATFORM, String.valueOf(e.getMessage()), e);
    }
  }
}
