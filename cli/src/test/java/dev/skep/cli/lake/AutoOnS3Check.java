package dev.skep.cli.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.entry.Attempt;
import dev.skep.project.Project;
import dev.skep.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The example retail_daily on an auto engine, with a real Spark, metastore and S3 server. It runs
 * only by name: see docs/auto.md.
 */
@Tag("server")
class AutoOnS3Check {
  private static final String PIPELINE = "retail_daily";
  private static final String FIRST = "2021-02-19";
  private static final String LAST = "2021-02-21";
  private static final List<String> TABLES =
      List.of("ods.orders", "dwd.orders", "dws.country_daily", "ads.country_week");

  @TempDir Path folder;

  @Test
  void bothSidesTogetherGiveTheRowsOfAPlainProject() throws Exception {
    SkepProject plain = example("plain");
    backfill(plain);
    try (S3Lake lake = new S3Lake()) {
      // A day's order lines are larger than this, and a day's sums by country are smaller.
      SkepProject project = example("auto").write("config/skep.yaml", lake.yaml("1400B"));
      for (String database : List.of("ods", "dwd", "dws", "ads")) {
        project.sql(
            "CREATE DATABASE %s LOCATION 's3a://lake/warehouse/%1$s.db'".formatted(database));
      }
      backfill(project);

      assertThat(engines(project, "clean_orders")).containsExactly("cluster", "cluster", "cluster");
      assertThat(engines(project, "country_week")).contains("embedded", "cluster");
      assertSameRows(project, plain);
      assertThat(lake.bucket.resolve("warehouse/dwd.db/orders/dt=" + LAST)).isNotEmptyDirectory();
      assertThat(project.skep("diff", PIPELINE, "--dt", LAST).succeeded().out())
          .contains("dwd.orders: equal", "ads.country_week: equal");

      for (SkepProject each : List.of(plain, project)) {
        edit(each, "dags/data/orders/" + FIRST + ".csv", ",DE,", ",NL,");
        each.skep("refresh", PIPELINE).succeeded();
      }
      assertThat(engines(project, "clean_orders")).hasSize(4).containsOnly("cluster");
      assertSameRows(project, plain);

      anEditIsComparedAndTriedWithoutTouchingProduction(project, plain, lake.bucket);
    }
  }

  private static void anEditIsComparedAndTriedWithoutTouchingProduction(
      SkepProject project, SkepProject plain, Path bucket) throws IOException {
    Map<Path, String> before = objects(bucket.resolve("warehouse"));
    for (SkepProject each : List.of(plain, project)) {
      edit(each, "dags/retail_daily.yaml", "quantity > 0", "quantity > 1");
    }

    assertThat(project.skep("diff", PIPELINE, "--dt", LAST, "--key", "country").exited(1).out())
        .contains("ods.orders: equal", "dwd.orders: differs", "ads.country_week: differs");

    String week = "SELECT * FROM ads.country_week ORDER BY dt, country";
    List<String> production = plain.sql(week);
    plain.run(PIPELINE, LAST).succeeded();
    project.write("config/dev.yaml", "base: config/skep.yaml");
    project.skep("--config", "config/dev.yaml", "run", PIPELINE, "--dt", LAST).succeeded();
    assertThat(
            project
                .skep("--config", "config/dev.yaml", "sql", "-S", "-e", week)
                .succeeded()
                .lines())
        .isEqualTo(plain.sql(week))
        .isNotEqualTo(production);

    assertThat(objects(bucket.resolve("warehouse"))).isEqualTo(before);
    assertThat(project.sql(week)).isEqualTo(production);
  }

  private SkepProject example(String name) throws IOException {
    Path home = Files.createDirectory(folder.resolve(name));
    PathUtils.copyDirectory(Checkout.ROOT.resolve("dags"), home.resolve("dags"));
    return new SkepProject(home);
  }

  private static void backfill(SkepProject project) {
    project.skep("backfill", PIPELINE, "--from", FIRST, "--to", LAST).succeeded();
  }

  private static void edit(SkepProject project, String file, String from, String to)
      throws IOException {
    String text = Files.readString(project.folder().resolve(file));
    assertThat(text).contains(from);
    project.write(file, text.replace(from, to));
  }

  private static void assertSameRows(SkepProject project, SkepProject plain) {
    for (String table : TABLES) {
      String query = "SELECT * FROM " + table;
      assertThat(project.sql(query))
          .as(table)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(plain.sql(query));
    }
    String rejected = "SELECT dt, count(*) FROM dwd.orders_rejects GROUP BY dt ORDER BY dt";
    assertThat(project.sql(rejected)).isNotEmpty().isEqualTo(plain.sql(rejected));
  }

  private static List<String> engines(SkepProject folder, String task) {
    try (Project project = folder.open()) {
      Ledger ledger = new Ledger(project);
      return folder.runs().stream()
          .flatMap(run -> ledger.history().attempts(run.id()).stream())
          .filter(attempt -> attempt.task().equals(task))
          .map(Attempt::engine)
          .toList();
    }
  }

  /** The size and time of each, which the S3 server keeps as a file. */
  private static Map<Path, String> objects(Path prefix) throws IOException {
    Map<Path, String> found = new TreeMap<>();
    try (Stream<Path> all = Files.walk(prefix)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        found.put(file, Files.size(file) + " " + Files.getLastModifiedTime(file));
      }
    }
    return found;
  }
}
