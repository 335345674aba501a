package dev.skep.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The contract on the embedded engine. */
class EmbeddedContractTest extends EngineContract {
  @Override
  String settings() {
    return "engine: embedded";
  }

  @Test
  void aRunLoadsNoClassOfHiveHadoopOrSpark() throws Exception {
    project.write(
        "config/skep.yaml",
        """
        engines:
          hive: {url: "jdbc:hive2://127.0.0.1:1"}
          spark: {url: "sc://127.0.0.1:1"}
        """);
    project.write("in.csv", "id\n1\n");
    pipeline(
        """
        tasks:
          raw: {ingest: {from: in.csv, into: db.raw, columns: {id: int}}}
          clean: {clean: {from: db.raw, into: db.clean, dedupe: true}, checks: [unique: [id]]}
        """);
    Path log = folder.resolve("classes.log");
    ProcessBuilder run = project.process("run", "p", "--dt", DAY);
    run.command().add(1, "-Xlog:class+load:file=" + log);

    assertThat(
            run.redirectErrorStream(true)
                .redirectOutput(folder.resolve("out").toFile())
                .start()
                .waitFor())
        .isZero();

    assertThat(Files.readAllLines(log))
        .anyMatch(line -> line.contains(" dev.skep.tasks.clean.Cleaning "))
        .noneMatch(
            line ->
                line.matches(".* (org.apache.(hive|hadoop|spark)|org.sparkproject|scala)\\..*"));
  }
}
