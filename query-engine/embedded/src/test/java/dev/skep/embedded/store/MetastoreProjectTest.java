package dev.skep.embedded.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.mapping.WriteMarks;
import dev.skep.embedded.rewrite.RivalMerges;
import dev.skep.hiveql.TableName;
import dev.skep.servers.ServerProcesses;
import dev.skep.testkit.TestProject;
import io.trino.hive.thrift.metastore.SkewedInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts on a real metastore, beside other programs' tables. */
@Tag("server")
class MetastoreProjectTest {
  @TempDir Path folder;
  private TestMetastore metastore;
  private TestProject project;

  @BeforeEach
  void open() throws Exception {
    metastore = TestMetastore.emptied();
    project = new TestProject(folder).write("config/skep.yaml", metastore.yaml());
  }

  @Test
  void tablesOfEachKindAreDefinedWrittenAndReplaced() {
    assertThat(
            project.rows(
                """
                CREATE DATABASE d; USE d;
                CREATE TABLE o (id INT, tags ARRAY<STRING>, s STRUCT<a:DECIMAL(9,2)>) PARTITIONED BY (m INT) STORED AS PARQUET;
                INSERT INTO o PARTITION (m) SELECT 1, array('x'), named_struct('a', 1.5), 7;
                ALTER TABLE o ADD COLUMNS (note STRING);
                INSERT INTO o PARTITION (m = 7) SELECT 2, array('y'), named_struct('a', 2.5), 'n';
                CREATE VIEW v (k, n) AS SELECT id, note FROM o WHERE m = 7;
                CREATE TABLE copy AS SELECT 0 AS k, '' AS n;
                CREATE TABLE tmp AS SELECT * FROM v; DROP TABLE copy; ALTER TABLE tmp RENAME TO copy;
                CREATE TEMPORARY TABLE scratch AS SELECT 3 AS k, 't' AS n;
                CREATE TABLE tmp AS SELECT * FROM scratch;
                SELECT * FROM (SELECT * FROM copy UNION ALL SELECT * FROM tmp) both_tables ORDER BY k"""))
        .containsExactly("1|NULL", "2|n", "3|t");
    assertThat(metastore.object("d.copy", "").location()).endsWith("/d.db/copy");
    assertThat(metastore.object("d.copy", "").parameters()).containsEntry("numRows", "2");
    assertThat(metastore.object("d.v", "").table().getViewExpandedText())
        .contains("`id` AS `k`", "FROM `d`.o");

    project.sql("DROP DATABASE d CASCADE");
    assertThat(project.rows("SHOW DATABASES")).containsExactly("default");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TEXTFILE", "PARQUET", "ORC", "AVRO", "RCFILE", "SEQUENCEFILE"})
  void rowsAreChangedAndRestored(String format) {
    project.sql(
        """
    CREATE TABLE t (id INT, ts TIMESTAMP) PARTITIONED BY (k STRING) STORED AS %s;
    INSERT INTO t VALUES (1, NULL, 'a'), (2, '2021-03-04 05:06:07', 'a'), (3, NULL, 'b');
    INSERT INTO t VALUES (4, NULL, 'a');
    MERGE INTO t USING (VALUES (1), (3), (5)) s (id) ON t.id = s.id
    WHEN MATCHED AND t.k = 'b' THEN DELETE WHEN MATCHED THEN UPDATE SET id = 0
    WHEN NOT MATCHED THEN INSERT VALUES (s.id, NULL, 'c')"""
            .formatted(format));
    assertThat(project.rows("SELECT * FROM t ORDER BY id"))
        .containsExactly("0|NULL|a", "2|2021-03-04 05:06:07|a", "4|NULL|a", "5|NULL|c");
    project.restore("t");
    assertThat(project.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "3", "4");
  }

  @Test
  void aStatementChangesOnlyWhatItConcerns() {
    project.sql(
        "CREATE TABLE t (k STRING) PARTITIONED BY (month INT); INSERT INTO t PARTITION (month = 2) VALUES ('b')");
    metastore.alter(
        "t",
        "",
        table -> {
          table
              .table()
              .setOwner("someone")
              .setRetention(9)
              .getSd()
              .setSkewedInfo(new SkewedInfo(List.of("k"), List.of(List.of("a")), Map.of()));
          table.storage().getSerdeInfo().getParameters().put("serialization.format", "1");
          table.parameters().put("theirs", "x");
        });
    MetastoreObject padded = metastore.object("t", "month=2");
    padded
        .partition()
        .setValues(List.of("01"))
        .setParameters(new HashMap<>(Map.of("theirs", "y", "spark.sql.statistics.numRows", "1")));
    padded.setLocation(padded.location().replace("=2", "=01"));
    metastore.put(padded.location() + "/000000_0", "a\n");
    metastore.client.create(List.of(padded));
    MetastoreObject before = metastore.object("t", "");

    assertThat(
            project.rows(
                "INSERT INTO t PARTITION (month = 1) VALUES ('c'); ALTER TABLE t SET TBLPROPERTIES ('mine' = '1'); SELECT k FROM t WHERE month = 1 ORDER BY k"))
        .containsExactly("a", "c");

    MetastoreObject after = metastore.object("t", "");
    assertThat(after.parameters().remove("mine")).isEqualTo("1");
    Stream.of(before, after).forEach(table -> table.parameters().remove(WriteMarks.COMMIT));
    assertThat(after).isEqualTo(before);
    assertThat(metastore.object("t", "month=01").parameters())
        .containsEntry("theirs", "y")
        .doesNotContainKey("spark.sql.statistics.numRows");
  }

  @Test
  void whatSkepWouldMisreadIsListedButRefusedByName() {
    Map<String, Consumer<MetastoreObject>> kinds =
        Map.of(
            "Trino's SQL", table -> table.parameters().put("presto_view", "true"),
            "ICEBERG format", table -> table.parameters().put("table_type", "ICEBERG"),
            "USING csv", table -> table.parameters().put("spark.sql.sources.provider", "csv"),
            "storage handler a.B", table -> table.parameters().put("storage_handler", "a.B"),
            "uniontype<int,string>",
                table -> table.storage().getCols().get(0).setType("uniontype<int,string>"));
    project.sql("CREATE TABLE t (a INT)");
    MetastoreObject plain = metastore.object("t", "");
    kinds.forEach(
        (reason, change) -> {
          MetastoreObject theirs = plain.in(TableName.parse("theirs"));
          change.accept(theirs);
          metastore.client.create(List.of(theirs));
          assertThat(project.rows("SHOW TABLES")).containsExactly("t", "theirs");
          for (String statement : List.of("SELECT * FROM theirs", "DROP TABLE theirs")) {
            assertThat(project.trySql(statement).messages()).contains("default.theirs", reason);
          }
          metastore.client.drop(List.of(theirs.name()));
        });
    assertThat(
            project
                .trySql(
                    "CREATE TABLE acid (a INT) STORED AS ORC TBLPROPERTIES ('transactional' = 'true')")
                .messages())
        .contains("only Hive can change it");
  }

  @Test
  void wrongSettingsAreNamed() throws IOException {
    project.write("config/skep.yaml", "catalog: {type: hive, url: 'http://127.0.0.1'}");
    assertThatThrownBy(() -> project.sql("SHOW TABLES"))
        .hasMessageContaining("config/skep.yaml:1")
        .hasMessageContaining("thrift://HOST:PORT");
    project.write(
        "config/skep.yaml",
        "catalog: {type: hive, url: 'thrift://127.0.0.1:" + ServerProcesses.freePort() + "'}");
    assertThat(project.trySql("SHOW TABLES").messages())
        .contains("Cannot connect to the metastore at thrift://127.0.0.1");
  }

  @Test
  void mergesThatInsertOneKeyIntoTwoPartitionsConflict() {
    project.sql("CREATE TABLE t (id INT, n INT) PARTITIONED BY (k STRING)");
    RivalMerges.assertTheLaterConflicts(project);
  }
}
