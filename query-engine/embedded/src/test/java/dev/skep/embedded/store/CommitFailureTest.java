package dev.skep.embedded.store;

import static dev.skep.embedded.store.TestWarehouse.definition;
import static dev.skep.embedded.store.TestWarehouse.external;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.embedded.files.Disk;
import dev.skep.embedded.store.TestWarehouse.Work;
import dev.skep.engine.CommitOutcome;
import dev.skep.store.Handle;
import dev.skep.store.Migration;
import dev.skep.store.OutcomeUnknownException;
import dev.skep.store.Store;
import dev.skep.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fails each step of a commit in turn: each change to the disk, and each use of the store. */
class CommitFailureTest {
  private static final List<List<String>> OLD =
      List.of(
          List.of("dt=1/old", "dt=1/theirs", "dt=2/old", "dt=4/kept", "dt=4/old"),
          List.of("old", "theirs"),
          List.of("dt=1/kept", "dt=1/old", "dt=2/last"));
  private static final List<List<String>> NEW =
      List.of(
          List.of("dt=1/new1", "dt=1/new2", "dt=3/new", "dt=4/kept", "dt=4/new"),
          List.of("new1", "new2"),
          List.of("dt=1/kept", "dt=1/new"));

  @TempDir Path folder;

  /**
   * A lasting failure stands for a full disk or a lost server. It leaves the files as a crash
   * would.
   */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyTableIsWholeInItsOldOrNewVersion(boolean lasts) {
    int steps = attempt(new Faults(Integer.MAX_VALUE, false));
    assertThat(steps).isGreaterThan(50);
    for (int step = 0; step < steps; step++) {
      attempt(new Faults(step, lasts));
    }
  }

  private int attempt(Faults faults) {
    Path project = folder.resolve("step" + faults.failing);
    try (TestWarehouse house = new TestWarehouse(project)) {
      house.commit(
          work ->
              work.create(definition("m", "dt"))
                  .create(external("x"))
                  .create(external("y", "dt"))
                  .replace("y", "dt=1", "old", "kept")
                  .replace("y", "dt=2", "last")
                  .replace("m", "dt=1", "old")
                  .replace("m", "dt=2", "old")
                  .replace("m", "dt=4", "old", "kept")
                  .replace("x", "", "old"));
      house.put("warehouse/m/dt=1/theirs.txt", "theirs");
      house.put("lake/x/theirs.txt", "theirs");
    }
    Optional<CommitOutcome> outcome = change(project, faults);
    try (TestWarehouse house = new TestWarehouse(project)) {
      List<List<String>> found = List.of(house.rows("m"), house.rows("x"), house.rows("y"));
      String step = "failing at step " + faults.failing;
      if (outcome.orElse(null) instanceof CommitOutcome.Unknown) {
        assertThat(found).as(step).isIn(OLD, NEW);
      } else {
        assertThat(found).as(step).isEqualTo(outcome.isPresent() ? NEW : OLD);
      }
      assertThat(
              List.of(house.rowsIn("warehouse/m"), house.rowsIn("lake/x"), house.rowsIn("lake/y")))
          .as(step)
          .isEqualTo(found);
      assertThat(house.filesIn("warehouse/.skep/displaced"))
          .as(step)
          .hasSize(found.equals(NEW) ? 2 : 0);
      house.assertNoLitter();
      assertThat(house.messages).as(step).isEmpty();
    }
    return faults.steps.get();
  }

  /** With no retention, so that the steps of expiry are among those that fail. */
  private static Optional<CommitOutcome> change(Path project, Faults faults) {
    Store store = faults.around(TestWarehouse.storeOf(project));
    try (TestWarehouse house =
            new TestWarehouse(project, store, Duration.ZERO, Clock.systemUTC(), faults);
        Work work = house.begin()) {
      work.replace("m", "dt=1", "new1", "new2").drop("m", "dt=2").append("m", "dt=3", "new");
      work.rewrite("m", "dt=4", List.of("old"), "new");
      work.rewrite("y", "dt=1", List.of("old"), "new").rewrite("y", "dt=2", List.of("last"));
      return Optional.of(work.replace("x", "", "new1", "new2").commit());
    } catch (UncheckedIOException | StoreException e) {
      return Optional.empty();
    }
  }

  @Test
  void aHookThatThrowsPublishesNothingAndOneThatWritesCommitsWithTheData() {
    try (TestWarehouse house = new TestWarehouse(folder)) {
      house.store.migrate("test", List.of(Migration.of("CREATE TABLE attempt (id BIGINT)")));
      house.commit(work -> work.create(definition("t")).append("t", "", "old"));
      try (Work work = house.begin().replace("t", "", "refused")) {
        assertThatThrownBy(
                () ->
                    work.commit(
                        store -> {
                          store.execute("INSERT INTO attempt VALUES (1)");
                          throw new IllegalStateException("lease lost");
                        }))
            .hasMessage("lease lost");
      }
      assertThat(house.rows("t")).containsExactly("old");
      try (Work work = house.begin().replace("t", "", "new")) {
        work.commit(store -> store.execute("INSERT INTO attempt VALUES (2)"));
      }
      List<Long> attempts =
          house.store.read(store -> store.list("SELECT id FROM attempt", row -> row.getLong(1)));
      assertThat(attempts).containsExactly(2L);
      assertThat(house.rows("t")).containsExactly("new");
      house.assertNoLitter();
    }
  }

  private static final class Faults implements Disk.Probe {
    final AtomicInteger steps = new AtomicInteger();
    final int failing;
    final boolean lasts;

    Faults(int failing, boolean lasts) {
      this.failing = failing;
      this.lasts = lasts;
    }

    boolean strikes() {
      int step = steps.getAndIncrement();
      return step == failing || (lasts && step > failing);
    }

    @Override
    public void before(String operation, Path path) throws IOException {
      if (strikes()) {
        throw new IOException("No space left on device");
      }
    }

    Store around(Store real) {
      return new Store() {
        @Override
        public Store readOnly() {
          return real.readOnly();
        }

        @Override
        public boolean isReadOnly() {
          return false;
        }

        @Override
        public boolean has(String component) {
          return real.has(component);
        }

        @Override
        public void migrate(String component, List<Migration> migrations) {
          real.migrate(component, migrations);
        }

        @Override
        public <T> T read(Function<Handle, T> work) {
          if (strikes()) {
            throw new StoreException("gone", null);
          }
          return real.read(work);
        }

        @Override
        public <T> T write(Function<Handle, T> work) {
          T result =
              real.write(
                  handle -> {
                    T done = work.apply(handle);
                    if (strikes()) {
                      throw new StoreException("full", null);
                    } else if (strikes()) {
                      throw new OutcomeUnknownException("lost on the way there", null);
                    }
                    return done;
                  });
          if (strikes()) {
            throw new OutcomeUnknownException("lost on the way back", null);
          }
          return result;
        }

        @Override
        public String description() {
          return real.description();
        }

        @Override
        public void close() {
          real.close();
        }
      };
    }
  }
}
