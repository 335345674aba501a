package dev.skep.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.servers.ClusterServer;
import dev.skep.servers.SparkConnectServer;
import dev.skep.servers.SparkJvm;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The contract on a real Spark Connect server. */
class SparkContractTest extends ClusterContract {
  @Override
  String type() {
    return "spark";
  }

  @Override
  ClusterServer start() throws Exception {
    assumeTrue(SparkJvm.INSTALLATION.expected(), SparkJvm.INSTALLATION.howToInstall());
    return new SparkConnectServer();
  }

  @Override
  boolean hasStoppedTheJob() throws IOException {
    return !isSleeping();
  }

  @Override
  List<String> figures() {
    return List.of("\"rows_read\" : 3", "\"spilled_bytes\"", "\"peak_memory_bytes\"");
  }

  @Test
  void aQueryThatOnlySparkKnowsIsStillStagedAndChecked() {
    pipeline(
        """
        params: {n: 1}
        tasks:
          t:
            load: {into: db.t, select: "SELECT transform(array(${n}), x -> x + 1)[0] AS n"}
            checks: [assert: n < 5]
        """);

    project.run("p", DAY).succeeded();
    project.skep("run", "p", "--dt", DAY, "--param", "n=7").exited(1, "n=8");

    assertThat(sql("SELECT n FROM t")).containsExactly("2");
  }

  @Test
  void aFunctionWithOtherValuesThanHivesIsRefused() {
    assertThat(project.skep("sql", "-e", "SELECT hash(1)").err())
        .contains("1:8", "other values than Hive's");
  }
}
