package dev.skep.embedded.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.embedded.acid.ValidWriteIds;
import dev.skep.engine.History;
import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.FileIo;
import dev.skep.formats.io.HadoopExtension;
import dev.skep.hiveql.TableName;
import dev.skep.servers.StepRelay;
import dev.skep.testkit.Checkout;
import dev.skep.testkit.Jdk;
import dev.skep.testkit.Kills;
import dev.skep.testkit.TestProject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a warehouse on any remote file system must do. {@code -Dskep.everyStep} kills a writer at
 * each step of its commit, and not only at two.
 */
abstract class RemoteWarehouseContract {
  TestProject project;
  FileIo files;
  String root;
  String warehouse;

  /** The root of the file system, without a slash at the end. */
  abstract String server();

  abstract Map<String, String> hadoopSettings();

  /** What all requests pass through. */
  abstract StepRelay relay();

  /** {@code PROJECT SCRIPT}. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) {
      new TestProject(Path.of(arguments[0])).sql(arguments[1]);
      System.exit(0);
    }
  }

  @BeforeEach
  void newProject(@TempDir Path folder) {
    root = server() + "/" + UUID.randomUUID();
    warehouse = root + "/warehouse";
    files = HadoopExtension.files(hadoopSettings());
    project = new TestProject(folder);
    project.write("config/skep.yaml", "warehouse: " + warehouse + "\n" + settings());
  }

  private String settings() {
    List<String> set = new ArrayList<>();
    hadoopSettings().forEach((key, value) -> set.add(key + ": '" + value + "'"));
    return "set: {" + String.join(", ", set) + "}";
  }

  void write(String location, String text) throws IOException {
    files.delete(location);
    try (OutputStream out = files.create(location)) {
      out.write(text.getBytes(UTF_8));
    }
  }

  /** The files in and below a folder, hidden ones included. */
  List<String> allFiles(String folder) throws IOException {
    List<String> found = new ArrayList<>();
    for (FileEntry entry : files.list(folder)) {
      found.addAll(entry.folder() ? allFiles(entry.location()) : List.of(entry.location()));
    }
    return found;
  }

  @Test
  void replacedFilesComeBackAndOnlySkepsOwnExpire() throws IOException {
    String location = root + "/t";
    write(location + "/theirs.txt", "1");
    project.sql("CREATE TABLE t (n INT) LOCATION '" + location + "'; INSERT INTO t VALUES (2)");

    project.trySql("INSERT OVERWRITE TABLE t SELECT 3").succeeded(".skep-displaced");
    project.restore("t");
    assertThat(project.sql("SELECT n FROM t ORDER BY n")).containsExactly("1", "2");

    project.sql("DROP TABLE t");
    project.restore("t");
    assertThat(project.sql("SELECT n FROM t ORDER BY n")).containsExactly("1", "2");

    project.clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(8)));
    assertThat(project.sql("SELECT n FROM t ORDER BY n")).containsExactly("1", "2");
    assertThat(files.glob(location + "/.skep-replaced*")).isEmpty();
    assertThat(files.glob(location + "/.skep-displaced*/theirs.txt")).isNotEmpty();
  }

  @Test
  void aTableLivesUnderTheWarehouseAndTakesItsFilesToANewName() throws IOException {
    String create = "CREATE TABLE d.fresh (n INT) PARTITIONED BY (k STRING);";
    project.sql(
        "CREATE DATABASE d;"
            + create
            + """
            INSERT INTO d.fresh VALUES (1, 'a b');
            INSERT OVERWRITE TABLE d.fresh PARTITION (k='a b') SELECT 2;
            ALTER TABLE d.fresh RENAME TO d.t;
            CREATE TABLE whole AS SELECT 7 AS n;
            ALTER TABLE whole RENAME TO d.whole;
            """
            + create
            + "INSERT INTO d.fresh VALUES (3, 'a b')");

    assertThat(project.sql("SELECT n FROM d.fresh; SELECT n FROM d.t; SELECT n FROM d.whole"))
        .containsExactly("3", "2", "7");
    assertThat(files.listVisible(warehouse + "/d.db/t/k=a b")).hasSize(1);
    assertThat(project.folder().resolve("warehouse")).doesNotExist();
    assertThat(project.sql("DESCRIBE DATABASE d").get(0)).contains(warehouse + "/d.db");

    project.sql("DROP DATABASE d CASCADE");
    project.clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(8)));
    project.sql("SHOW TABLES");
    assertThat(allFiles(warehouse)).isEmpty();
  }

  @Test
  void onlyItsOwnTableWritesAFolderOfTheWarehouse() {
    project.sql("CREATE TABLE t AS SELECT 1 AS n");

    project
        .trySql("INSERT OVERWRITE DIRECTORY '" + warehouse + "/t' SELECT 2")
        .failed("is in the warehouse");
    project
        .trySql("INSERT OVERWRITE DIRECTORY '" + root + "' SELECT 2")
        .failed("holds the warehouse");
    project
        .trySql("CREATE TABLE u (n INT) LOCATION '" + warehouse + "/t'; INSERT INTO u VALUES (2)")
        .failed("managed table default.t");
    assertThat(project.sql("DROP TABLE u; SELECT n FROM t")).containsExactly("1");
  }

  @Test
  void aWriterThatIsKilledLeavesNoTornLostOrDoubledPartition() throws Exception {
    project.sql(
        """
        CREATE TABLE t (n INT) PARTITIONED BY (k STRING); CREATE TABLE log (n INT);
        CREATE TABLE keys AS SELECT explode(array('a', 'b')) AS k
        """);
    project.sql(rewrite(1));
    AtomicInteger counted = new AtomicInteger();
    relay().atEachStep(() -> counted.incrementAndGet() > 0);
    project.sql(rewrite(2));
    int steps = counted.get();
    assertThat(steps).isGreaterThan(10);

    int generation = 2;
    int undone = 0;
    List<Integer> stops =
        Boolean.getBoolean("skep.everyStep")
            ? IntStream.rangeClosed(1, steps).boxed().toList()
            : List.of(stepBeforeCommit(steps), steps * 3 / 4);
    for (int stop : stops) {
      killAt(stop, rewrite(generation + 1));
      int now = Integer.parseInt(project.sql("SELECT max(n) FROM log").get(0));
      assertThat(now).as("step " + stop).isBetween(generation, generation + 1);
      undone += now == generation ? 1 : 0;
      generation = now;
      assertWhole(generation);
    }
    assertThat(undone).as("kills before the commit").isBetween(1, stops.size() - 1);

    project.restore("t");
    assertThat(project.rows("SELECT n, count(*) FROM t GROUP BY n"))
        .containsExactly((generation - 1) + "|2");
  }

  @Test
  void changedRowsReplaceOnlyTheirFilesAndSurviveAKill() throws Exception {
    project.sql(
        """
    CREATE TABLE t (id INT, n INT) PARTITIONED BY (k STRING) STORED AS PARQUET;
    INSERT INTO t VALUES (1, 0, 'a'), (2, 0, 'a'), (1, 0, 'b'), (9, 0, 'c');
    INSERT INTO t VALUES (3, 0, 'a');
    DELETE FROM t WHERE k = 'c';
    CREATE TABLE o STORED AS ORC AS SELECT id FROM t; DELETE FROM o WHERE id = 1;
    CREATE TABLE plain AS SELECT id FROM t; UPDATE plain SET id = 0 WHERE id = 1
    """);
    assertThat(project.rows("SELECT sum(id) FROM o; SELECT sum(id), count(*) FROM plain"))
        .containsExactly("5", "5|4");
    String update = "UPDATE t SET n = n + 1 WHERE id = 1";
    AtomicInteger counted = new AtomicInteger();
    relay().atEachStep(() -> counted.incrementAndGet() > 0);
    project.sql(update);
    int steps = counted.get();
    int generation = 1;
    for (int stop :
        Boolean.getBoolean("skep.everyStep")
            ? IntStream.rangeClosed(1, steps).toArray()
            : new int[] {steps * 3 / 4}) {
      killAt(stop, update);
      List<String> rows = project.rows("SELECT id, n, k FROM t ORDER BY k, id");
      generation += rows.contains("1|" + generation + "|a") ? 0 : 1;
      assertThat(rows)
          .as("step " + stop)
          .containsExactly("1|" + generation + "|a", "2|0|a", "3|0|a", "1|" + generation + "|b");
    }
    project.restore("t");
    assertThat(project.rows("SELECT sum(n), count(*) FROM t"))
        .containsExactly(2 * (generation - 1) + "|4");
  }

  int stepBeforeCommit(int steps) {
    return steps / 4;
  }

  private static String rewrite(int generation) {
    return """
        FROM keys INSERT OVERWRITE TABLE t PARTITION (k) SELECT %1$d, k
        INSERT INTO log SELECT %1$d WHERE k = 'a'
        """
        .formatted(generation);
  }

  private void killAt(int step, String script) throws IOException, InterruptedException {
    ProcessBuilder writer = Jdk.java(Writer.class, project.folder().toString(), script);
    Kills.atStep(step, List.of(relay()), writer, project.folder());
  }

  /** The folders come first: recovery must have mended them without a query of that table. */
  private void assertWhole(int generation) throws IOException {
    for (String partition : List.of("/t/k=a", "/t/k=b")) {
      assertThat(linesIn(warehouse + partition)).containsExactly("" + generation);
    }
    List<String> all = IntStream.rangeClosed(1, generation).mapToObj(n -> "" + n).toList();
    assertThat(linesIn(warehouse + "/log")).containsExactlyInAnyOrderElementsOf(all);
    assertThat(project.rows("SELECT n, k FROM t ORDER BY k"))
        .containsExactly(generation + "|a", generation + "|b");
  }

  /** What the files directly in a folder hold, hidden ones included. */
  List<String> linesIn(String folder) throws IOException {
    List<String> lines = new ArrayList<>();
    for (FileEntry entry : files.list(folder)) {
      // S3Proxy lists its own temporary file, named with a UUID, if a PUT was cut.
      if (!entry.folder() && !entry.name().matches(".*-\\p{XDigit}{8}-[-\\p{XDigit}]{27}")) {
        lines.add(new String(files.read(entry.location(), 0, 100), UTF_8).strip());
      }
    }
    return lines;
  }

  @Test
  void aFileThatIsReplacedByOneOfTheSameSizeIsNotReadFromTheCache() throws IOException {
    write(root + "/x/rows", "1");
    project.sql("CREATE EXTERNAL TABLE x (n INT) LOCATION '" + root + "/x'");
    assertThat(project.sql("SELECT n FROM x")).containsExactly("1");

    write(root + "/x/rows", "2");

    assertThat(project.sql("SELECT n FROM x")).containsExactly("2");
  }

  @Test
  void aTransactionalTableReadsAsItDoesFromADisk() throws IOException {
    Path fixture =
        Checkout.ROOT.resolve("query-engine/embedded/src/test/resources/transactional/tables.zip");
    try (FileSystem zip = FileSystems.newFileSystem(fixture);
        Stream<Path> entries = Files.walk(zip.getPath("/parts"))) {
      for (Path entry : entries.filter(Files::isRegularFile).toList()) {
        // Without the compactions, the rows depend on the deletes.
        if (!entry.toString().contains("_v")) {
          project.write("hive" + entry, Files.readAllBytes(entry));
          try (OutputStream out = files.create(root + entry)) {
            Files.copy(entry, out);
          }
        }
      }
    }
    assertThat(allFiles(root)).anyMatch(file -> file.contains("/delete_delta_"));
    String script =
        """
        CREATE EXTERNAL TABLE %1$s (num BIGINT, price DECIMAL(9,2)) PARTITIONED BY (dt STRING)
        STORED AS ORC LOCATION '%2$s/parts' TBLPROPERTIES ('%3$s'='default.parts:5:::');
        MSCK REPAIR TABLE %1$s
        """;
    project.sql(script.formatted("near", "hive", ValidWriteIds.PROPERTY));
    project.sql(script.formatted("far", root, ValidWriteIds.PROPERTY));

    assertThat(project.sql("SELECT * FROM far"))
        .hasSize(9)
        .containsExactlyInAnyOrderElementsOf(project.sql("SELECT * FROM near"));
  }

  @Test
  void aPartitionFromBeforeARenameIsRestoredIntoTheTablesNewFolder() throws IOException {
    String create = "CREATE TABLE t (n INT) PARTITIONED BY (dt STRING);";
    project.sql(create + "INSERT INTO t VALUES (1, '2024-01-01')");
    project.sql("ALTER TABLE t RENAME TO u;" + create + "INSERT INTO t VALUES (3, '2024-01-01')");

    project.restore(new History.LastWriteOfPeriod(TableName.parse("u"), "2024-01-01"));

    assertThat(project.sql("SELECT n FROM u; SELECT n FROM t")).containsExactly("1", "3");
    assertThat(linesIn(warehouse + "/u/dt=2024-01-01")).containsExactly("1");
  }

  @Test
  void aLocalTableThatIsRenamedIntoARemoteDatabaseKeepsItsRows() {
    project.write("config/skep.yaml", settings());

    project.sql(
        """
        CREATE DATABASE d LOCATION '%s/d'; CREATE TABLE t AS SELECT 1 AS n;
        ALTER TABLE t RENAME TO d.t
        """
            .formatted(root));

    assertThat(project.sql("SELECT n FROM d.t")).containsExactly("1");
  }
}
