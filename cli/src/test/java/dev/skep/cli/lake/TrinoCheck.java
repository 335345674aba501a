package dev.skep.cli.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.servers.MetastoreServer;
import dev.skep.servers.TrinoServer;
import dev.skep.testkit.TestProject;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The embedded engine beside a real Trino on one metastore. It runs only by name: see
 * docs/metastore.md.
 */
@Tag("server")
class TrinoCheck {
  /** One value as each engine spells it. */
  private record Value(String hive, String trino) {}

  private record Column(String name, String hiveType, String trinoType, List<Value> values) {
    /** The rows after its last value are NULL. */
    String hive(int row) {
      return row < values.size() ? values.get(row).hive() : "if(false, " + hive(0) + ", NULL)";
    }

    String trino(int row) {
      return "CAST(%s AS %s)"
          .formatted(row < values.size() ? values.get(row).trino() : "NULL", trinoType);
    }
  }

  private static final int ROWS = 7;
  private static final List<Column> COLUMNS =
      List.of(
          cast("flag", "BOOLEAN", "true", "false"),
          cast("tiny", "TINYINT", "-128", "127"),
          cast("small", "SMALLINT", "-32768", "32767"),
          cast("whole", "INT", "-2147483648", "2147483647"),
          cast("big", "BIGINT", "-9223372036854775808", "9223372036854775807"),
          cast("single", "FLOAT", "1.1", "-3.4028235E38", "NaN"),
          cast("wide", "DOUBLE", "0.1", "4.9E-324", "NaN", "-Infinity", "1.7976931348623157E308"),
          cast("price", "DECIMAL(9,2)", "-9999999.99", "0.01"),
          cast("amount", "DECIMAL(18,6)", "-999999999999.999999", "0.000001"),
          cast(
              "huge", "DECIMAL(38,10)", "-9999999999999999999999999999.9999999999", "0.0000000001"),
          cast("words", "STRING", "", " é漢😀 ", "NULL", "a,b|c\"d"),
          cast("bounded", "VARCHAR(3)", "é漢😀", "a "),
          cast("padded", "CHAR(4)", "ab", "é漢😀x"),
          cast(
              "on_day",
              "DATE",
              "1969-12-31",
              "9999-12-31",
              "1582-10-15",
              "2024-02-29",
              "0001-01-01"),
          cast(
              "at_time",
              "TIMESTAMP",
              "2021-03-28 02:30:00.123456",
              "1969-12-31 23:59:58.5",
              "1900-01-01 00:00:00",
              "9999-12-31 23:59:59.999999",
              "1500-03-01 01:02:03.25"),
          new Column(
              "bytes",
              "BINARY",
              "VARBINARY",
              List.of(
                  new Value("unhex('00FF80')", "X'00FF80'"),
                  new Value("CAST('' AS BINARY)", "X''"))),
          new Column(
              "tags",
              "ARRAY<STRING>",
              "ARRAY(VARCHAR)",
              List.of(new Value("array('a', NULL, '')", "ARRAY['a', NULL, '']"))),
          new Column(
              "counts",
              "MAP<STRING,INT>",
              "MAP(VARCHAR, INT)",
              List.of(new Value("map('a', 1, 'b', NULL)", "MAP(ARRAY['a', 'b'], ARRAY[1, NULL])"))),
          new Column(
              "nested",
              "STRUCT<n:DECIMAL(9,2),days:ARRAY<DATE>>",
              "ROW(n DECIMAL(9,2), days ARRAY(DATE))",
              List.of(
                  new Value(
                      "named_struct('n', CAST(1.5 AS DECIMAL(9,2)), 'days', array(DATE '2021-03-01'))",
                      "ROW(1.5, ARRAY[DATE '2021-03-01'])"))),
          // The partition columns. Trino takes only ASCII there.
          cast("part", "STRING", "a/b=c", "x:y #1%", "~{q}^", "Upper", "upper", "a+b?[c]", "null"),
          cast("part_day", "DATE", "2021-03-01", "1969-12-31"));

  @TempDir private static Path folder;
  @AutoClose private static MetastoreServer metastore;
  @AutoClose private static TrinoServer server;
  private static Connection connection;
  private static TestProject project;

  private static Column cast(String name, String type, String... texts) {
    List<Value> values = new ArrayList<>();
    for (String text : texts) {
      values.add(new Value("CAST('%s' AS %s)".formatted(text, type), "'" + text + "'"));
    }
    Map<String, String> inTrino =
        Map.of("STRING", "VARCHAR", "FLOAT", "REAL", "TIMESTAMP", "TIMESTAMP(6)");
    return new Column(name, type, inTrino.getOrDefault(type, type), values);
  }

  @BeforeAll
  static void start() throws Exception {
    metastore =
        new MetastoreServer(
            MetastoreServer.LATEST,
            Map.of("metastore.metadata.transformer.class", " "),
            List.of(),
            Optional.empty());
    server =
        new TrinoServer(
            """
            fs.hadoop.enabled=true
            hive.metastore.uri=%s
            hive.metastore.thrift.client.read-timeout=2m
            hive.timestamp-precision=MICROSECONDS
            hive.parquet.time-zone=UTC
            hive.orc.time-zone=UTC
            hive.hive-views.enabled=true
            hive.collect-column-statistics-on-write=false
            """
                .formatted(metastore.url()),
            "-XX:TieredStopAtLevel=1");
    connection = server.connect();
    connection.setSchema("default");
    project =
        new TestProject(folder)
            .write("config/skep.yaml", "catalog: {type: hive, url: '" + metastore.url() + "'}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC"})
  void trinoReadsWhatTheEmbeddedEngineWrote(String format) throws SQLException {
    String table = "ours_" + format;
    int data = COLUMNS.size() - 2;
    Function<Column, String> declared = column -> column.name() + " " + column.hiveType();
    project.sql(
        "CREATE TABLE %s (id INT, %s) PARTITIONED BY (%s) STORED AS %s"
            .formatted(
                table,
                each(COLUMNS.subList(0, data), declared),
                each(COLUMNS.subList(data, COLUMNS.size()), declared),
                format));
    project.sql("INSERT INTO " + table + " " + allRows(Column::hive));
    project.sql("INSERT OVERWRITE TABLE " + table + " " + allRows(Column::hive));

    assertBothFindEveryValue(table);
    assertThat(trino("SHOW STATS FOR " + table)).last().asString().contains("|" + ROWS + ".0|");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC"})
  void theEmbeddedEngineReadsWhatTrinoWrote(String format) throws SQLException {
    String table = "theirs_" + format;
    trino(
        "CREATE TABLE %s (id, %s) WITH (format = '%s', partitioned_by = ARRAY['part', 'part_day']) AS %s"
            .formatted(table, each(COLUMNS, Column::name), format, allRows(Column::trino)));

    assertBothFindEveryValue(table);

    // Each finds the other's partitions, and makes no second one under another spelling.
    project.sql("INSERT INTO %1$s SELECT * FROM %1$s".formatted(table));
    trino("INSERT INTO %1$s SELECT * FROM %1$s".formatted(table));
    String copies = "SELECT count(*) FROM %s GROUP BY id, part, part_day".formatted(table);
    assertThat(project.rows(copies)).hasSize(ROWS).containsOnly("4");
    assertThat(trino(copies)).hasSize(ROWS).containsOnly("4");
    assertThat(project.rows("SHOW PARTITIONS " + table)).hasSize(ROWS);
  }

  /** A condition also tries the statistics by which a reader skips files. */
  private static void assertBothFindEveryValue(String table) throws SQLException {
    SoftAssertions all = new SoftAssertions();
    List<String> inTrino = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      int id = row;
      String compared = "SELECT %s FROM " + table + " WHERE id = " + id;
      all.assertThat(
              trino(
                  compared.formatted(
                      each(
                          COLUMNS,
                          column ->
                              "if(%s IS NOT DISTINCT FROM %s, '', '%1$s')"
                                  .formatted(column.name(), column.trino(id))))))
          .as("the columns that Trino misreads in row " + id)
          .containsExactly("|".repeat(COLUMNS.size() - 1));
      all.assertThat(
              project.rows(
                  "SET TIME ZONE Asia/Shanghai;" + compared.formatted(each(COLUMNS, Column::name))))
          .as("row " + id + " in the embedded engine")
          .isEqualTo(project.rows("SELECT " + each(COLUMNS, column -> column.hive(id))));
    }
    for (Column column : COLUMNS) {
      if (!column.hiveType().contains("<")) {
        String found = "SELECT '%s', id FROM %s WHERE %1$s = %s";
        inTrino.add(found.formatted(column.name(), table, column.trino(1)));
        all.assertThat(project.rows(found.formatted(column.name(), table, column.hive(1))))
            .containsExactly(column.name() + "|1");
      }
    }
    all.assertThat(trino(String.join(" UNION ALL ", inTrino)))
        .doesNotHaveDuplicates()
        .hasSameSizeAs(inTrino)
        .allMatch(row -> row.endsWith("|1"));
    all.assertAll();
  }

  @Test
  void eachPrunesTheOthersBuckets() throws SQLException {
    project.sql(
        """
        CREATE TABLE our_buckets (n INT, k STRING) CLUSTERED BY (k) INTO 4 BUCKETS STORED AS ORC;
        INSERT INTO our_buckets VALUES (1, 'a'), (2, 'b'), (3, 'é漢'), (4, 'd'), (5, NULL)""");
    trino(
        "CREATE TABLE their_buckets WITH (format = 'ORC', bucketed_by = ARRAY['k'], bucket_count = 4) AS SELECT * FROM our_buckets");
    trino("INSERT INTO our_buckets SELECT n + 10, k FROM our_buckets");
    project.sql("INSERT INTO their_buckets SELECT n + 10, k FROM their_buckets");

    for (String table : List.of("our_buckets", "their_buckets")) {
      for (var key : Map.of("a", "12", "b", "14", "é漢", "16", "d", "18").entrySet()) {
        String query = "SELECT sum(n) FROM %s WHERE k = '%s'".formatted(table, key.getKey());
        assertThat(trino(query)).as(query).containsExactly(key.getValue());
        assertThat(project.rows(query)).as(query).containsExactly(key.getValue());
      }
    }
  }

  @Test
  void trinoReadsOurViewsAndItsOwnAreRefusedByName() throws SQLException {
    project.sql(
        "CREATE TABLE plain AS SELECT 1 AS n, 'a' AS k; CREATE VIEW our_view (m) AS SELECT n + 1 AS k FROM plain");
    trino("CREATE VIEW their_view AS SELECT * FROM plain");

    assertThat(trino("SELECT * FROM plain")).containsExactly("1|a");
    assertThat(trino("SELECT m FROM our_view")).containsExactly("2");
    project.trySql("SELECT * FROM their_view").failed("default.their_view", "Trino's SQL");
  }

  private static String each(List<Column> columns, Function<Column, String> text) {
    return columns.stream().map(text).collect(Collectors.joining(", "));
  }

  private static String allRows(BiFunction<Column, Integer, String> value) {
    return IntStream.range(0, ROWS)
        .mapToObj(row -> "SELECT " + row + ", " + each(COLUMNS, column -> value.apply(column, row)))
        .collect(Collectors.joining(" UNION ALL "));
  }

  private static List<String> trino(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          StringJoiner row = new StringJoiner("|");
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.add(Objects.toString(result.getObject(i), "NULL"));
          }
          rows.add(row.toString());
        }
      }
    }
    return rows;
  }
}
