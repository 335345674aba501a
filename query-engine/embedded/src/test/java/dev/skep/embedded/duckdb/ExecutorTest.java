package dev.skep.embedded.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.skep.duckdb.SpillArea;
import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.vector.TextRows;
import dev.skep.engine.EngineException;
import dev.skep.engine.EngineException.Kind;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.Position;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecutorTest {
  private static final Position START = new Position("daily.sql", 3, 1);
  private static final String ENDLESS =
      "SELECT i FROM range(1 << 30) a(i), range(1 << 30) b(j) WHERE (i + j) % 7 = 9";

  @TempDir Path folder;
  private SpillArea spillArea;
  private Executor executor;
  private OptionalLong memory = OptionalLong.empty();
  private Duration stallTimeout = Duration.ZERO;

  @BeforeEach
  void open() {
    spillArea = new SpillArea(() -> folder.resolve("spill" + UUID.randomUUID()));
    executor = new Executor(spillArea);
  }

  @AfterEach
  void close() {
    executor.close();
    spillArea.close();
  }

  /** Guards against a bug in DuckDB 2.0.0.1, which counts only 1752 equal values on Arm. */
  @Test
  void wideDecimalsCompareRightly() {
    assertThat(
            number(
                "SELECT count(*) FILTER (a = b) FROM (SELECT i::DECIMAL(38,2) a,"
                    + " (i+0)::DECIMAL(38,2) b FROM range(2000) r(i))"))
        .isEqualTo(2000);
  }

  @Test
  void aFailureLateInALargeResultIsNeverTakenForItsEnd() {
    List<String> rows = new ArrayList<>();
    EngineException failure =
        failure(
            () ->
                stream(
                    "SELECT if(i = 900000, %s, i) FROM range(1000000) r(i)"
                        .formatted(DuckDbSql.failure("'bad row'")),
                    rows::add));

    assertThat(failure).hasMessage("daily.sql:3:1: bad row");
    assertThat(failure.kind()).isEqualTo(Kind.DATA);
    assertThat(rows).isEmpty();
  }

  @Test
  void aReaderThatFailsStopsTheResultAndLeavesNoFile() {
    Consumer<String> gone =
        first -> {
          throw new IllegalStateException("gone");
        };

    assertThatThrownBy(() -> run(() -> stream("FROM range(100000)", gone))).hasMessage("gone");
    assertThat(folder).isEmptyDirectory();
    assertThat(number("SELECT 1")).isOne();
  }

  @Test
  void aResultLargerThanMemoryComesInOrder() {
    memory = OptionalLong.of(64 << 20);
    AtomicLong next = new AtomicLong(1_000_000);
    run(
        () ->
            stream(
                "SELECT i, repeat(i::VARCHAR, 16) FROM range(1000000) r(i) ORDER BY i DESC",
                first -> next.compareAndSet(Long.parseLong(first) + 1, Long.parseLong(first))));

    assertThat(next).hasValue(0);
    assertThat(executor.usage().spilledBytes()).isPositive();
  }

  @Test
  void cancellingStopsTheQueryAndTheTransactionButNotTheSession() {
    CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS).execute(executor::cancel);

    assertThat(failure(() -> stream(ENDLESS, row -> {})).kind()).isEqualTo(Kind.CANCELLED);
    assertThat(failure(() -> number("SELECT 1")).kind()).isEqualTo(Kind.CANCELLED);
    executor.beginTransaction();
    assertThat(number("SELECT 1")).isOne();
  }

  @Test
  void workThatMakesNoProgressIsStopped() {
    stallTimeout = Duration.ofMillis(300);
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    EngineException failure =
        failure(() -> executor.stoppable(() -> stopped.complete(true), stopped::join));

    assertThat(failure.kind()).isEqualTo(Kind.STALLED);
    assertThat(failure).hasMessageContaining("mapreduce.task.timeout");
  }

  @Test
  void errorsNameTheCauseAndTheFixInHivesTerms() {
    assertThat(failure(() -> number("SELECT 2147483647 + i::INT FROM range(1, 2) r(i)")))
        .hasMessageContainingAll("overflow in addition of INT (2147483647 + 1)", "wider type");
    assertThat(failure(() -> number("SELECT -(i::INT) FROM range(-2147483648, -2147483647) r(i)")))
        .hasMessageContainingAll("Integer overflow in negation", "wider type");
    memory = OptionalLong.of(16 << 20);
    assertThat(failure(() -> run(() -> number("SELECT len(list(i)) FROM range(9000000) r(i)"))))
        .hasMessageContainingAll("16 MB", "`memory`");
    assertThat(executor.usage().peakMemoryBytes()).isBetween(4L << 20, 16L << 20);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT sum('9e37'::DECIMAL(38,0) + i) FROM range(2) r(i) | HUGEINT | more than 38 digits
      SELECT DATE '9999-01-01' + (2147483646 + i)::INT FROM range(2) r(i) | out of range | too large for its type
      SELECT concat('x', i)::UHUGEINT FROM range(2) r(i) | UINT128 | does not fit
      SELECT map([i, i], [1, 2]) FROM range(2) r(i) | unique | cannot take
      SELECT c7 + error('[skep] quoted') FROM range(2) r(i) | c7 | a fault in Skep
      """)
  void duckDbsOwnWordsAreOnlyInTheCause(String sql, String original, String shown) {
    EngineException failure = failure(() -> number(sql));

    assertThat(failure).hasMessageContaining(shown).hasMessageNotContaining(original);
    assertThat(failure.getCause()).hasMessageContaining(original);
  }

  @Test
  void evenASmallPeakIsNotReportedForTheNextSession() {
    run(() -> number("SELECT count(DISTINCT i) FROM range(50000) r(i)"));
    long peak = executor.usage().peakMemoryBytes();
    executor.close();

    executor = new Executor(spillArea);
    run(() -> number("SELECT 1"));
    assertThat(executor.usage().peakMemoryBytes()).isLessThan(peak / 4);
  }

  @Test
  void theNextSessionGetsTheSetUpsButNotTheLimitOrThePeak() {
    memory = OptionalLong.of(200 << 20);
    run(() -> executor.once("m", c -> c.createStatement().execute("CREATE MACRO m() AS 7")));
    run(() -> number("SELECT count(DISTINCT i) FROM range(1000000) r(i)"));
    long peak = executor.usage().peakMemoryBytes();
    executor.close();

    executor = new Executor(spillArea);
    assertThat(number("SELECT m()")).isEqualTo(7);
    assertThat(executor.usage().peakMemoryBytes()).isLessThan(peak / 4);
    assertThat(number("SELECT parse_formatted_bytes(current_setting('memory_limit'))"))
        .isGreaterThan(200 << 20);
  }

  @Test
  void theBridgeSetsUpEachInstance() {
    assertThat(number("SELECT current_setting('max_expression_depth')")).isEqualTo(10_000);
    assertThat(number("SELECT current_setting('partitioned_write_max_open_files')")).isEqualTo(512);
    assertThat(number("SELECT current_setting('enable_progress_bar')::INT")).isOne();
  }

  private long number(String query) {
    return executor.query(query, rows -> rows.next() ? rows.getLong(1) : -1);
  }

  private void run(Runnable statement) {
    executor.runStatement(
        START,
        memory,
        stallTimeout,
        () -> {
          statement.run();
          return true;
        });
  }

  private EngineException failure(Runnable statement) {
    return catchThrowableOfType(EngineException.class, () -> run(statement));
  }

  /** Gives the first column, a number, of each row. */
  private void stream(String sql, Consumer<String> eachRow) {
    TextRows.Taker taker =
        rows -> IntStream.range(0, rows.rows()).forEach(row -> eachRow.accept(rows.string(row, 0)));
    new OrderedParquet(executor, sql, 2, true).stream(List.of(HiveType.Primitive.BIGINT), taker);
  }
}
