package dev.skep.cli.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransformTest {
  @TempDir Path folder;

  @Test
  void anAddedScriptGetsAndGivesTabSeparatedLines() {
    SkepProject project =
        new SkepProject(folder)
            .write("bin/swap.sh", "#!/bin/sh\nawk -F'\\t' '{ print $2 \"\\t\" $1 * 2 }'\n");
    assertThat(
            project.sql(
                """
                ADD FILE bin/swap.sh;
                SELECT TRANSFORM (col1, col2) USING 'swap.sh' AS (name STRING, n INT)
                FROM (VALUES (1, '北京'), (2, NULL)) v ORDER BY n
                """))
        .containsExactly("北京\t2", "NULL\t4");
  }

  @Test
  void aScriptDoesNotGetTheServersToken() throws Exception {
    ProcessBuilder skep =
        new SkepProject(folder)
            .process(
                "sql",
                "-S",
                "-e",
                "SELECT TRANSFORM (n) USING 'env' AS line FROM (SELECT 1 AS n) t");
    skep.environment().put("SKEP_TOKEN", "server-1234");
    assertThat(skep.start().inputReader().lines())
        .anyMatch(line -> line.startsWith("PATH="))
        .noneMatch(line -> line.startsWith("SKEP_TOKEN"));
  }

  @Test
  void aScriptMayStopReadingEarly() {
    assertThat(
            new SkepProject(folder)
                .sql(
                    """
                    SELECT TRANSFORM (n) USING 'head -n 1' AS n
                    FROM (SELECT posexplode(split(space(99999), ' ')) AS (n, x)) p
                    """))
        .containsExactly("0");
  }

  @Test
  void aFailingScriptFailsTheQueryWithItsMessages() {
    new SkepProject(folder)
        .write("bad.sh", "echo partial; echo 'no such model' >&2; exit 3\n")
        .skep("sql", "-e", "ADD FILE bad.sh; SELECT TRANSFORM (1) USING 'sh bad.sh' AS x")
        .exited(1, "status 3", "no such model");
  }

  @Test
  void aStallEndsTheScriptAndItsChildren() throws Exception {
    Path child = folder.resolve("child");
    new SkepProject(folder)
        .write("hang.sh", "sleep 600 & echo $! > '" + child + "'; wait\n")
        .skep(
            "sql",
            "-e",
            "ADD FILE hang.sh; SET mapreduce.task.timeout=1500;"
                + "SELECT TRANSFORM (1) USING 'sh hang.sh' AS x")
        .exited(1, "progress");
    Optional<ProcessHandle> sleeper =
        ProcessHandle.of(Long.parseLong(Files.readString(child).strip()));
    if (sleeper.isPresent()) {
      assertThat(sleeper.get().onExit()).succeedsWithin(30, TimeUnit.SECONDS);
    }
  }
}
