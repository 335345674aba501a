package dev.skep.cli.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FuturePeriodTest {
  @Test
  void aPeriodThatHasNotBegunInItsZoneNeedsForce(@TempDir Path folder) {
    SkepProject project =
        new SkepProject(folder)
            .clock(Clock.fixed(Instant.parse("2021-03-01T20:00:00Z"), ZoneOffset.UTC))
            .write(
                "dags/p.yaml",
                "timezone: Asia/Tokyo\ntasks: {t: {load: {into: t, select: SELECT 1 n}}}");
    project.run("p", "2021-03-03").exited(2, "2021-03-03 lies in the future", "--force");
    project
        .skep("backfill", "p", "--from", "2021-03-01", "--to", "2021-03-03")
        .exited(2, "is 2021-03-02");
    assertThat(project.skep("status", "p").out()).doesNotContain("2021-03-0");

    project.run("p", "2021-03-02").succeeded();
    project.skep("run", "p", "--dt", "2021-03-03", "--force").succeeded();
    assertThat(project.sql("SELECT dt FROM t"))
        .containsExactlyInAnyOrder("2021-03-02", "2021-03-03");
  }
}
