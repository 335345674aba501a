package dev.skep.cli.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LineageCommandTest {
  private SkepProject project;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project =
        new SkepProject(folder)
            .write(
                "dags/first.yaml",
                """
                tasks:
                  fetch:
                    ingest: {from: in.csv, into: ods.lines, columns: {shop: string, quantity: int, price: double}}
                  tidy:
                    clean: {from: ods.lines, into: dwd.lines, derive: {amount: quantity * price}}
                """)
            .write(
                "dags/second.yaml",
                """
                tasks:
                  report:
                    sql: |
                      CREATE TEMPORARY TABLE sums AS SELECT shop, sum(amount) AS total FROM dwd.lines GROUP BY shop;
                      CREATE TABLE report AS SELECT max(total) AS best FROM sums;
                      CREATE TABLE unrelated AS SELECT 1 AS one;
                """);
  }

  @Test
  void followsTablesAcrossPipelines() {
    assertThat(project.skep("lineage", "ods.lines", "--down").succeeded().lines())
        .contains("  dwd.lines  (first.tidy)", "    default.report  (second.report)")
        .noneMatch(line -> line.contains("unrelated") || line.contains("sums"));
  }

  @Test
  void followsAColumnThroughTemporaryTables() {
    assertThat(project.skep("lineage", "report.best", "--up").succeeded().lines())
        .containsExactlyInAnyOrder(
            "default.report.best is made from", "  dwd.lines.amount  (second.report)",
            "    ods.lines.quantity  (first.tidy)", "    ods.lines.price  (first.tidy)");
  }

  @Test
  void suggestsANearName() {
    project.skep("lineage", "dwd.line").exited(2, "Did you mean dwd.lines");
  }
}
