package dev.skep.embedded.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.testkit.TestProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowChangesTest {
  @TempDir Path folder;
  private TestProject project;

  @BeforeEach
  void open() {
    project = new TestProject(folder);
  }

  private List<String> files(String table) {
    return project.sql("SELECT DISTINCT input__file__name FROM " + table + " ORDER BY 1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"TEXTFILE", "JSONFILE", "PARQUET", "ORC", "AVRO", "SEQUENCEFILE", "RCFILE"})
  void everyFormatKeepsItsOtherValuesAndFiles(String format) {
    project.sql(
        """
        CREATE TABLE t (id INT, s VARCHAR(5), c CHAR(3), m DECIMAL(6,2), f DOUBLE, ts TIMESTAMP, a ARRAY<INT>,
          r STRUCT<x:DATE,p:MAP<STRING,INT>>) PARTITIONED BY (k INT) STORED AS %s;
        INSERT INTO t PARTITION (k = 1) SELECT id, '北京', 'c', 1.5, 0.1, '2021-03-04 05:06:07.123', array(1, NULL),
          named_struct('x', DATE '1500-01-02', 'p', map('k', 1)) FROM (VALUES (1), (2), (3)) v (id);
        INSERT INTO t PARTITION (k = 1) (id) VALUES (4);
        INSERT INTO t PARTITION (k = 2) (id) VALUES (5)"""
            .formatted(format));
    List<String> untouched = files("t WHERE id > 3");
    String rest = "SELECT c, m, f, ts, a, r, k FROM t WHERE id = ";
    List<String> before = project.sql(rest + 1);
    project.sql(
        """
        UPDATE t SET s = 'new' WHERE id = 2;
        DELETE FROM t WHERE id = 3;
        MERGE INTO t USING (VALUES (2), (6)) s (id) ON t.id = s.id
        WHEN MATCHED THEN UPDATE SET s = concat(t.s, 'er') WHEN NOT MATCHED THEN INSERT (id, k) VALUES (s.id, 3)""");
    assertThat(project.rows("SELECT id, s, k FROM t ORDER BY id"))
        .containsExactly("1|北京|1", "2|newer|1", "4|NULL|1", "5|NULL|2", "6|NULL|3");
    assertThat(project.sql(rest + 1)).isEqualTo(before).isEqualTo(project.sql(rest + 2));
    assertThat(files("t")).containsAll(untouched).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TEXTFILE", "PARQUET", "ORC", "AVRO"})
  void rowsAreFoundInAFileOfManyParts(String format) {
    project.sql(
        """
        CREATE TABLE t STORED AS %s AS SELECT pos AS id, md5(string(pos)) AS s FROM (SELECT posexplode(split(space(299999), ' '))) n ORDER BY id;
        DELETE FROM t WHERE id BETWEEN 280000 AND 280009;
        UPDATE t SET s = 'x' WHERE id IN (7, 299999)"""
            .formatted(format));
    assertThat(
            project.rows(
                "SELECT count(DISTINCT id), sum(if(s = 'x', id, 0)), sum(if(s = md5(string(id)), 1, 0)), max(if(id < 280010, id, 0)) FROM t"))
        .containsExactly("299990|300006|299988|279999");
  }

  @Test
  void theLastRowOfAPartitionGoesAndARestoreBringsItBack() {
    project.sql(
        "CREATE TABLE t (id INT) PARTITIONED BY (dt STRING); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    project.sql("DELETE FROM t WHERE id = 1");
    project.sql("DELETE FROM t WHERE id = 99");
    assertThat(project.rows("SELECT * FROM t; SHOW PARTITIONS t"))
        .containsExactly("2|b", "dt=a", "dt=b");
    assertThat(folder.resolve("warehouse/t/dt=a")).isEmptyDirectory();
    project.restore("t");
    assertThat(project.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|a", "2|b");
  }

  @Test
  void bucketsKeepTheirNumbersAndOrder() {
    project.sql(
        """
        CREATE TABLE t (id INT, v INT) CLUSTERED BY (id) SORTED BY (v DESC) INTO 3 BUCKETS;
        INSERT INTO t SELECT pos, pos FROM (SELECT posexplode(split(space(29), ' '))) n;
        CREATE TABLE fresh LIKE t;
        UPDATE t SET v = -v WHERE id % 2 = 0;
        DELETE FROM t WHERE input__file__name LIKE '%000001_0%';
        INSERT INTO fresh SELECT * FROM t""");
    String query = "SELECT regexp_extract(input__file__name, '(\\\\d{6})_0'), id, v FROM ";
    assertThat(project.sql(query + "t")).isNotEmpty().isEqualTo(project.sql(query + "fresh"));
    assertThat(folder.resolve("warehouse/t").toFile().list()).hasSize(3);
  }

  @Test
  void aConditionIsTestedOnceAndAValueOnlyWhereItIsUsed() {
    project.sql(
        """
        CREATE TABLE t (id INT, n TINYINT, file_row_number INT) STORED AS PARQUET;
        INSERT INTO t SELECT pos, pos, 0 FROM (SELECT posexplode(split(space(99), ' '))) n;
        INSERT INTO t SELECT pos + 100, 1, 0 FROM (SELECT posexplode(split(space(99), ' '))) n;
        MERGE INTO t USING (SELECT id FROM t) s ON t.id = s.id WHEN MATCHED AND t.n < 2 THEN UPDATE SET n = t.n * 100;
        DELETE FROM t WHERE id IN (SELECT id FROM t ORDER BY rand() LIMIT 50);
        MERGE INTO t USING (SELECT id FROM t) s ON t.id = s.id
        WHEN MATCHED AND rand() < 0.5 THEN UPDATE SET file_row_number = 1 WHEN MATCHED THEN DELETE""");
    assertThat(
            project.rows(
                "SELECT count(*) BETWEEN 30 AND 120, min(file_row_number), count(*) - count(id) FROM t"))
        .containsExactly("true|1|0");
    project.trySql("UPDATE t SET n = 300").failed("300");
  }

  @Test
  void aRowThatIsMatchedTwiceChangesNothing() {
    project.sql("CREATE TABLE t AS SELECT 1 AS id");
    project
        .trySql(
            "MERGE INTO t USING (VALUES (1), (1), (2)) s (id) ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.id)")
        .failed("more than one row");
    assertThat(project.sql("SELECT * FROM t")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARQUET", "ORC", "AVRO"})
  void oldFilesFollowTheirColumns(String format) {
    project.sql(
        """
        CREATE TABLE t (id INT, a INT) STORED AS %s;
        INSERT INTO t VALUES (1, 10), (2, 20);
        ALTER TABLE t CHANGE a b BIGINT;
        ALTER TABLE t ADD COLUMNS (c STRING);
        UPDATE t SET c = 'x' WHERE id = 1"""
            .formatted(format));
    assertThat(project.rows("SELECT * FROM t")).containsExactly("1|10|x", "2|20|NULL");
  }

  @Test
  void aDeleteIsSplitFromItsScriptAsSqlAndNotAsACommand() {
    assertThat(
            project.sql(
                """
    CREATE TABLE t AS SELECT explode(array('a;b', '--', 'c')) AS s;
    DELETE /* one; */ FROM t -- two;
    WHERE s IN ('a;b', '--') /* three; it's */;
    SELECT * FROM t"""))
        .containsExactly("c");
  }

  @Test
  void emptyTemporaryAndExplainedTargets() {
    assertThat(
            project.rows(
                """
                CREATE TEMPORARY TABLE t (id INT) STORED AS ORC;
                DELETE FROM t; UPDATE t SET id = 1;
                MERGE INTO t USING (VALUES (1), (2)) s (id) ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id);
                DELETE FROM t WHERE id = 1;
                SELECT * FROM t"""))
        .containsExactly("2");
    project.sql(
        "CREATE TABLE p (id INT) PARTITIONED BY (k INT); INSERT INTO p VALUES (1, 1), (2, 2)");
    assertThat(project.sql("EXPLAIN DELETE FROM p WHERE k = 2"))
        .anyMatch(line -> line.contains("partitions read: 1"));
    assertThat(project.sql("SELECT count(*) FROM p")).containsExactly("2");
  }

  @Test
  void aCastOfTheSourceIsCheckedEvenIfAConditionUsesIt(@TempDir Path other) {
    TestProject own = new TestProject(other);
    own.sql(
        """
        CREATE TABLE src AS SELECT 3000000000 id, 1 k, '123456' amount;
        CREATE TABLE t (id INT, amount DECIMAL(4,1)); INSERT INTO t VALUES (1, 1)""");
    own.trySql(
            """
            MERGE INTO t USING (SELECT CAST(id AS INT) id FROM src) s ON t.id = s.id
            WHEN NOT MATCHED THEN INSERT VALUES (s.id, NULL)""")
        .failed("3000000000");
    own.trySql(
            """
            MERGE INTO t USING (SELECT k, CAST(amount AS DECIMAL(4,1)) amount FROM src) s ON t.id = k
            WHEN MATCHED AND NOT (s.amount <=> t.amount) THEN UPDATE SET amount = s.amount""")
        .failed("123456");
    assertThat(own.rows("SELECT * FROM t")).containsExactly("1|1.0");
  }
}
