package dev.skep.embedded.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.FileIo;
import dev.skep.formats.io.HadoopExtension;
import dev.skep.testkit.TestProject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a warehouse on any remote file system must do. */
abstract class RemoteWarehouseContract {
  TestProject project;
  FileIo files;
  String root;
  String warehouse;

  /** The root of the file system, without a slash at the end. */
  abstract String server();

  abstract Map<String, String> hadoopSettings();

  @BeforeEach
  void newProject(@TempDir Path folder) {
    root = server() + "/" + UUID.randomUUID();
    warehouse = root + "/warehouse";
    files = HadoopExtension.files(hadoopSettings());
    project = new TestProject(folder);
    configure("");
  }

  void configure(String more) {
    List<String> set = new ArrayList<>();
    hadoopSettings().forEach((key, value) -> set.add(key + ": '" + value + "'"));
    project.write(
        "config/skep.yaml",
        "warehouse: %s\nset: {%s}\n%s".formatted(warehouse, String.join(", ", set), more));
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
}
