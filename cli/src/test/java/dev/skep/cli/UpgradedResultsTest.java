package dev.skep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Refreshes results of version 0.1.0, which did not record the views and functions that they used.
 * The script that made the archive is inside it, as make.sh.
 */
class UpgradedResultsTest {
  /** By then, every catalog row that 0.1.0 ended has expired. */
  private static final Clock LATER =
      Clock.fixed(Instant.parse("2027-06-01T00:00:00Z"), ZoneOffset.UTC);

  private SkepProject project;

  @BeforeEach
  void unpack(@TempDir Path folder) throws Exception {
    project = SkepProject.unpacked("project-0.1.0-views.tar.gz", folder).clock(LATER);
  }

  @Test
  void aViewUnderAnotherIsRedefinedByTheFirstCommand() {
    project.sql("ALTER VIEW inner_view AS SELECT 'new' AS word");
    assertThat(staleTasks()).containsExactly("nested");
    project.skep("refresh").succeeded();
    assertThat(project.sql("SELECT word FROM nested")).containsExactly("new", "new");
    assertThat(staleTasks()).isEmpty();
  }

  @Test
  void onlyAChangeToWhatATaskReadsMakesItStale() {
    assertThat(staleTasks()).isEmpty();
    project.sql(
        "ALTER VIEW unread AS SELECT 2 AS n; CREATE OR REPLACE VIEW other_view AS SELECT 'Other' AS word");
    project.sql("CREATE OR REPLACE VIEW today AS SELECT '2021-02-22' AS word");
    assertThat(staleTasks()).isEmpty();
    project.sql("ALTER VIEW other_view AS SELECT 'new' AS word");
    assertThat(staleTasks()).containsExactly("copied", "measured");
  }

  @Test
  void aFunctionThatAViewOrAMeasureCallsIsRedefined() {
    project.sql(
        "DROP FUNCTION recase; CREATE FUNCTION recase AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower'");
    assertThat(staleTasks()).containsExactly("nested", "measured");
    project.skep("refresh").succeeded();
    assertThat(project.sql("SELECT word FROM nested; SELECT word FROM measured"))
        .containsExactly("old", "old", "other", "other");
  }

  private List<String> staleTasks() {
    String report = project.skep("refresh", "--dry-run").succeeded().out();
    return Stream.of("nested", "copied", "measured", "define", "daily")
        .filter(task -> report.matches("(?s).*\\b" + task + "\\b.*"))
        .toList();
  }
}
