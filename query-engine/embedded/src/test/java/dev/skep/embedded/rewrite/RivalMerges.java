package dev.skep.embedded.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.Author;
import dev.skep.engine.CommitHook;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.RowSink;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.SqlText;
import dev.skep.project.Project;
import dev.skep.testkit.TestProject;
import java.time.ZoneOffset;

/** Two MERGEs at once that insert one key into two partitions, on any catalog. */
public final class RivalMerges {
  private RivalMerges() {}

  /** The project has {@code t (id INT, n INT) PARTITIONED BY (k STRING)}, without the id 9. */
  public static void assertTheLaterConflicts(TestProject project) {
    String merge =
        "MERGE INTO t USING (SELECT 9 id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, 0, '%s')";
    try (Project opened = project.open();
        Session session =
            opened
                .engine(Project.EMBEDDED_ENGINE)
                .openSession(SessionOptions.plain(ZoneOffset.UTC, note -> {}));
        Transaction mine = session.begin(Author.USER)) {
      mine.execute(SqlText.ofFile(merge.formatted("a"), "mine.sql"), RowSink.DISCARD);
      project.sql(merge.formatted("new"));

      assertThat(mine.commit(CommitHook.NONE)).isInstanceOf(CommitOutcome.Conflict.class);
    }
    assertThat(project.rows("SELECT k FROM t WHERE id = 9")).containsExactly("new");
  }
}
