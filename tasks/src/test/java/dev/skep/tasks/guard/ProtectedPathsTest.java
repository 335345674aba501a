package dev.skep.tasks.guard;

import static dev.skep.testkit.ProjectFolder.DAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.testkit.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProtectedPathsTest {
  private TestProject project;
  private Path folder;

  @BeforeEach
  void create(@TempDir Path temporary) throws IOException {
    folder = temporary;
    project =
        new TestProject(folder)
            .write("dags/data/a.csv", "1\n")
            .write("config/skep.yaml", "store: state/s.db\nlogs: logs\n");
    project.sql("CREATE TABLE keep AS SELECT 1 AS n");
    Files.createSymbolicLink(folder.resolve("link"), folder.resolve("dags/data"));
  }

  private void assertIntact() {
    assertThat(project.sql("SELECT n FROM keep")).containsExactly("1");
    assertThat(folder.resolve("dags/data/a.csv")).hasContent("1");
    assertThat(folder.resolve("config/skep.yaml")).content().startsWith("store:");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "state/s.db",
        "state/s.db-wal",
        "logs/a",
        ".skep/a",
        "out/../config/skep.yaml",
        "link/a.csv",
        "link/../p.yaml",
        "warehouse/keep/a",
        "warehouse/.skep/last-commit"
      })
  void anExportCannotReplaceProtectedPaths(String path) {
    project
        .runTask(DAY, "export: {select: SELECT 2 AS n, format: csv, to: " + path + "}")
        .invalid("Cannot write", "p.yaml:3");
    assertIntact();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".",
        "state",
        "logs/a",
        ".skep",
        "config",
        "link",
        "x/../dags/data",
        "warehouse/.skep/data",
        "warehouse/keep"
      })
  void aStatementCannotChangeProtectedPaths(String path) {
    project.sql("CREATE TABLE t (n INT) LOCATION '" + path + "'");
    assertThatThrownBy(() -> project.sql("INSERT OVERWRITE TABLE t SELECT 2"))
        .hasMessageContaining("can only be read");
    assertThatThrownBy(() -> project.sql("INSERT INTO t SELECT 2"))
        .hasMessageContaining("can only be read");
    assertThatThrownBy(() -> project.sql("INSERT OVERWRITE DIRECTORY '" + path + "' SELECT 2"))
        .hasMessageContaining("Name a folder of its own");
    project.sql("DROP TABLE t");
    assertIntact();
  }

  @Test
  void aSymlinkInsideALocationCannotReachProtectedPaths() throws IOException {
    Files.createSymbolicLink(
        Files.createDirectory(folder.resolve("ext")).resolve("sub"), folder.resolve("config"));
    project.sql("CREATE EXTERNAL TABLE t (n INT) LOCATION 'ext'");
    assertThatThrownBy(() -> project.sql("INSERT OVERWRITE TABLE t SELECT 2"))
        .hasMessageContaining("config/");
    assertIntact();
  }

  @Test
  void dataUnderDagsIsReadAndCopiedButNotMoved() {
    project.sql("CREATE EXTERNAL TABLE e (n INT) LOCATION 'dags/data'; CREATE TABLE t (n INT)");
    assertThatThrownBy(() -> project.sql("LOAD DATA INPATH 'link/a.csv' INTO TABLE t"))
        .hasMessageContaining("Add LOCAL");
    project.sql("LOAD DATA LOCAL INPATH 'dags/data/a.csv' INTO TABLE t");
    assertThat(project.sql("SELECT n FROM t UNION ALL SELECT n FROM e")).containsExactly("1", "1");
    assertIntact();
  }

  @Test
  void aDirectoryKeepsWhatSkepDidNotWrite() throws IOException {
    project.write("in/mine.csv", "a").write("in/sub/deep.csv", "b");
    project.sql("INSERT OVERWRITE DIRECTORY 'in' SELECT 1");
    project.sql("INSERT OVERWRITE DIRECTORY 'in' SELECT 2");

    assertThat(folder.resolve("in").toFile().list()).hasSize(1);
    try (Stream<Path> kept = Files.walk(folder.resolve("warehouse/.skep/displaced"))) {
      assertThat(kept.filter(Files::isRegularFile).map(file -> file.getFileName().toString()))
          .containsExactlyInAnyOrder("mine.csv", "deep.csv");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "warehouse: s3://bucket/w",
        "cache: {folder: 'hdfs:///w'}",
        "logs: gs://bucket/l",
        "store: s3://bucket/s.db"
      })
  void aSchemeIsNoFolder(String setting) {
    project.write("config/skep.yaml", setting);
    assertThatThrownBy(() -> project.sql("SHOW TABLES")).hasMessageContaining("skep.yaml:1");
  }
}
