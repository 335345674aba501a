package dev.skep.embedded.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.embedded.store.TestWarehouse.Work;
import dev.skep.engine.CommitOutcome;
import dev.skep.store.Store;
import dev.skep.testkit.Jdk;
import dev.skep.testkit.Kills;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a real process before and after each request with which its commit changes the metastore or
 * a remote file. It runs only by name: see docs/metastore.md.
 */
@Tag("server")
class MetastoreKillCheck extends InterruptedCommit {
  /** Records its success in the store, as a task does in the ledger. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) {
      try (TestWarehouse house = TestMetastore.openRelayed(arguments);
          Work work = house.begin()) {
        change(work);
        assertThat(work.commit(store -> store.execute("INSERT INTO success VALUES (1)")))
            .isInstanceOf(CommitOutcome.Committed.class);
      }
      System.exit(0);
    }
  }

  /** Each writer is also the retry of the one that was killed before it. */
  @Test
  void aWriterThatIsKilledLeavesNoTornLostOrDoubledPartition(@TempDir Path scratch)
      throws Exception {
    int undone = 0;
    int finished = 0;
    try (TestMetastore.Relayed way = metastore.new Relayed(project);
        Store store = TestWarehouse.storeOf(project)) {
      store.update(handle -> handle.execute("CREATE TABLE success (n INT)"));
      for (int step = 1; ; step++) {
        ProcessBuilder writer = Jdk.java(Writer.class, way.arguments.toArray(String[]::new));
        boolean killed = Kills.atStep(step, way.relays, writer, scratch);
        boolean decided = store.write(handle -> handle.execute("DELETE FROM success")) > 0;
        System.out.printf("Step %d: killed %b, decided %b%n", step, killed, decided);
        assertOldOrNew("at step " + step);
        recover(decided, "at step " + step);
        if (!killed) {
          assertThat(decided).isTrue();
          break;
        }
        finished += decided ? 1 : 0;
        undone += decided ? 0 : 1;
      }
    }
    assertThat(undone).as("kills before the decision").isGreaterThan(5);
    assertThat(finished).as("kills after it").isPositive();
  }
}
