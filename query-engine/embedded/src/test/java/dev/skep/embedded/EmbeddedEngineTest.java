package dev.skep.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.engine.Activity;
import dev.skep.engine.Author;
import dev.skep.engine.CommitHook;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.EngineContext;
import dev.skep.engine.EngineException;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.store.Store;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The guarantees of {@link QueryEngine} and {@link Transaction}. */
class EmbeddedEngineTest {
  private static final SessionOptions OPTIONS = SessionOptions.plain(ZoneOffset.UTC, line -> {});

  @TempDir Path project;
  private Store store;
  private QueryEngine engine;
  private Session session;

  @BeforeEach
  void open() {
    store = Store.sqlite(project.resolve("store.db"));
    engine = openEngine(project, store);
    session = engine.openSession(OPTIONS);
    commit(
        session,
        "CREATE TABLE t (n INT) PARTITIONED BY (dt STRING); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
  }

  @AfterEach
  void close() {
    session.close();
    engine.close();
    store.close();
    assertThat(project.resolve("warehouse/.skep/work")).isEmptyDirectory();
  }

  @Test
  void aTransactionReadsItsOwnWritesAndClosingDiscardsThem() {
    try (Transaction transaction = session.begin(Author.USER)) {
      assertThat(rows(transaction, "INSERT INTO t VALUES (4, 'a'); SELECT sum(n) FROM t"))
          .containsExactly("7");
    }
    assertThat(commit(session, "SELECT sum(n) FROM t")).containsExactly("3");
  }

  @Test
  void activityTellsWhatWasReadAndReplaced() {
    try (Session task = engine.openSession(OPTIONS);
        Transaction transaction = task.begin(Author.USER)) {
      var before = transaction.partitions(TableName.parse("t"), PartitionSpec.of("dt", "a"));
      rows(
          transaction,
          "INSERT OVERWRITE TABLE t PARTITION (dt = 'b') SELECT n FROM t WHERE dt = 'a'");
      Activity activity = transaction.activity();

      assertThat(activity.reads())
          .singleElement()
          .extracting(Activity.Read::matched)
          .isEqualTo(before);
      Activity.Write write = activity.writes().get(0);
      assertThat(activity.writes()).hasSize(1);
      assertThat(write.rows()).hasValue(1);
      assertThat(write.replacedRows()).isTrue();
      assertThat(activity.figures().peakMemoryBytes().orElseThrow()).isPositive();
    }
  }

  @Test
  void aScanOfTextTellsHowFarItIs() throws Exception {
    commit(
        session,
        "INSERT INTO t SELECT 1, n FROM (SELECT posexplode(split(space(39), ' ')) AS (n, v)) each");
    String slow = "SELECT count(reflect('java.lang.Thread', 'sleep', n * 50L)) FROM t";
    CompletableFuture<?> query = CompletableFuture.runAsync(() -> commit(session, slow));
    Set<Double> seen = new HashSet<>();
    while (!query.isDone()) {
      session.progress().fraction().ifPresent(seen::add);
      Thread.sleep(2);
    }
    query.get();

    assertThat(seen).anyMatch(fraction -> fraction > 0.2 && fraction < 0.8);
  }

  @Test
  void aTemporaryTableBelongsToItsSessionAndFollowsItsTransactions() {
    commit(session, "CREATE TEMPORARY TABLE t AS SELECT 10 AS n");
    try (Transaction discarded = session.begin(Author.USER)) {
      rows(discarded, "INSERT OVERWRITE TABLE t SELECT 20");
    }
    assertThat(commit(session, "SELECT sum(n) FROM t")).containsExactly("10");
    try (Session other = engine.openSession(OPTIONS)) {
      assertThat(commit(other, "SELECT sum(n) FROM t")).containsExactly("3");
    }
    assertThat(commit(session, "DROP TABLE t; SELECT sum(n) FROM t")).containsExactly("3");
  }

  @Test
  void unloadedRowsCanBeAdoptedUntilTheTransactionEnds() {
    SqlText query = sql("SELECT n * 10 AS `a b` FROM t ORDER BY n DESC");
    TableName adopted;
    try (Transaction transaction = session.begin(Author.USER)) {
      Path file = transaction.newStagingFolder().resolve("rows.parquet");
      assertThat(transaction.unload(query, file, true)).isEqualTo(2);
      List<Column> columns = transaction.describe(query);
      adopted = transaction.adopt(columns, List.of(file), 2);
      assertThat(rows(transaction, "SELECT * FROM " + adopted.sql())).containsExactly("20", "10");
      rows(transaction, "CREATE TABLE u STORED AS PARQUET AS SELECT * FROM " + adopted.sql());
      transaction.commit(CommitHook.NONE);
    }
    assertThat(commit(session, "SELECT sum(`a b`) FROM u")).containsExactly("30");
    assertThat(commit(session, "SHOW TABLES")).containsExactly("t", "u");
  }

  @Test
  void aRehearsalRemembersTablesAndChangesNothing() {
    try (QueryEngine rehearsal = engine.rehearsal()) {
      try (Session first = rehearsal.openSession(OPTIONS)) {
        commit(first, "CREATE TABLE u AS SELECT n AS m FROM t; DROP TABLE t");
      }
      try (Session second = rehearsal.openSession(OPTIONS)) {
        assertThat(commit(second, "SELECT m FROM u")).isEmpty();
        assertThatThrownBy(() -> commit(second, "SELECT n FROM t"))
            .isInstanceOf(HiveQlException.class);
      }
    }
    assertThat(commit(session, "SHOW TABLES")).containsExactly("t");
    assertThat(project.resolve("warehouse/u")).doesNotExist();
  }

  @Test
  void aRehearsalTouchesNoFileAndMissesNoPartition() {
    try (QueryEngine rehearsal = engine.rehearsal();
        Session rehearsed = rehearsal.openSession(OPTIONS)) {
      commit(
          rehearsed,
          """
          LOAD DATA LOCAL INPATH 'not-there-yet' INTO TABLE t PARTITION (dt = 'c');
          ALTER TABLE t PARTITION (dt = 'c') CONCATENATE;
          ALTER TABLE t PARTITION (dt = 'c') RENAME TO PARTITION (dt = 'd');
          ALTER TABLE t ADD PARTITION (dt = 'e');
          ALTER TABLE t PARTITION (dt = 'e') SET LOCATION 'elsewhere';
          DESCRIBE FORMATTED t PARTITION (dt = 'e');
          MSCK REPAIR TABLE t;
          FROM (SELECT n FROM t LIMIT 1) s
          INSERT OVERWRITE DIRECTORY 'out' SELECT n
          INSERT OVERWRITE TABLE t PARTITION (dt = 'a') SELECT n + 1
          """);
      assertThatThrownBy(
              () -> commit(rehearsed, "INSERT OVERWRITE DIRECTORY 'out' SELECT m FROM t"))
          .isInstanceOf(HiveQlException.class);
    }
    assertThat(commit(session, "SELECT sum(n) FROM t")).containsExactly("3");
    assertThat(project.resolve("out")).doesNotExist();
    assertThat(project.resolve("elsewhere")).doesNotExist();
  }

  @Test
  void aCancelledTransactionCannotCommit() {
    try (Transaction transaction = session.begin(Author.USER)) {
      rows(transaction, "TRUNCATE TABLE t");
      session.cancel();
      assertThatThrownBy(() -> transaction.commit(CommitHook.NONE))
          .isInstanceOf(EngineException.class);
    }
    assertThat(commit(session, "SELECT sum(n) FROM t")).containsExactly("3");
  }

  @Test
  void twoAppendersBothCommit() {
    try (Session other = engine.openSession(OPTIONS);
        Transaction first = session.begin(Author.USER)) {
      rows(first, "INSERT INTO t VALUES (10, 'a')");
      commit(other, "INSERT INTO t PARTITION (dt = 'a') VALUES (100)");
      assertThat(first.commit(CommitHook.NONE)).isInstanceOf(CommitOutcome.Committed.class);
    }
    assertThat(commit(session, "SELECT sum(n) FROM t")).containsExactly("113");
  }

  @Test
  void unloadingWrapsNoNumber() {
    try (Transaction transaction = session.begin(Author.USER)) {
      Path file = transaction.newStagingFolder().resolve("rows.parquet");
      assertThatThrownBy(
              () -> transaction.unload(sql("SELECT cast(n * 100 AS tinyint) c FROM t"), file, true))
          .hasMessageContainingAll("200", "column c");
    }
  }

  @Test
  void aViewTellsWhatItReads() {
    commit(
        session,
        "CREATE DATABASE d; CREATE VIEW d.v AS WITH w AS (SELECT * FROM t) SELECT n FROM w");

    assertThat(engine.viewSources(TableName.parse("d.v"))).containsExactly(TableName.parse("t"));
    assertThat(engine.viewSources(TableName.parse("t"))).isEmpty();
  }

  private static List<String> commit(Session session, String script) {
    try (Transaction transaction = session.begin(Author.USER)) {
      List<String> rows = rows(transaction, script);
      assertThat(transaction.commit(CommitHook.NONE)).isInstanceOf(CommitOutcome.Committed.class);
      return rows;
    }
  }

  private static List<String> rows(Transaction transaction, String script) {
    List<String> rows = new ArrayList<>();
    transaction.execute(sql(script), row -> rows.add(String.join("\t", row)));
    return rows;
  }

  private static SqlText sql(String text) {
    return SqlText.ofFile(text, "test.sql");
  }

  private static QueryEngine openEngine(Path project, Store store) {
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
}
