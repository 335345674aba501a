package dev.skep.cli.monitoring;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** Restores from the dashboard. */
class RestorePagesTest extends ProjectBrowserTest {
  private static final String ROWS = "SELECT n FROM t ORDER BY dt, region";

  @Test
  void theChosenPartitionIsRestoredAndNamedBeforeAndAfter() throws Exception {
    project.write("dags/p.yaml", "tasks: {a: {shell: 'true'}}");
    project.sql(
        """
        CREATE TABLE t (n INT) PARTITIONED BY (dt STRING, region STRING);
        SET hive.exec.dynamic.partition.mode=nonstrict;
        INSERT INTO t PARTITION (dt, region)
          VALUES (1, '2021-03-01', 'a/b'), (2, '2021-03-01', 'us'), (3, '2021-03-02', 'us');
        INSERT OVERWRITE TABLE t PARTITION (dt, region) SELECT n * 10, dt, region FROM t;
        INSERT OVERWRITE TABLE t PARTITION (dt = '2021-03-02', region = 'us') VALUES (300);
        """);
    String chosen = "dt=2021-03-01/region=a%2Fb";
    serve();
    open("tables/default.t");
    press(chosen);
    press("Restore " + chosen);
    assertThat(page.locator("dialog").getByLabel("Partition")).hasValue(chosen);
    picture("restore-dialog");
    confirm("Restored " + chosen + " of default.t.");
    look("restored-partition");
    Assertions.assertThat(project.sql(ROWS)).containsExactly("1", "20", "300");

    press("Restore " + chosen);
    page.locator("dialog").getByLabel("Partition").fill("dt=2021-03-02");
    confirm("Restored dt=2021-03-02/region=us of default.t.");
    Assertions.assertThat(project.sql(ROWS)).containsExactly("1", "20", "30");
  }
}
