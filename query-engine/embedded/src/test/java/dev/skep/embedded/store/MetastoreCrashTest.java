package dev.skep.embedded.store;

import static dev.skep.embedded.store.TestWarehouse.definition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.embedded.store.TestWarehouse.Work;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stops a commit on a real metastore at each of its steps, as a crash does. */
@Tag("server")
class MetastoreCrashTest extends InterruptedCommit {
  /** Nothing catches it, and every later step throws it too, so no cleanup runs. */
  private static final class Crash extends Error {}

  @Test
  void afterACrashAtAnyStepOthersSeeOldOrNewRowsAndTheNextProcessSettlesAll() {
    int undone = 0;
    int finished = 0;
    for (int step = 1; ; step++) {
      int last = step;
      AtomicInteger taken = new AtomicInteger();
      boolean decided =
          commitUntil(name -> taken.incrementAndGet() >= last, InterruptedCommit::change);
      assertOldOrNew("after step " + step);
      recover(decided, "after step " + step);
      if (taken.get() < step) {
        break;
      }
      finished += decided ? 1 : 0;
      undone += decided ? 0 : 1;
    }
    assertThat(undone).isGreaterThan(10);
    assertThat(finished).isGreaterThan(10);
  }

  @Test
  void aCrashWhileUndoingIsUndoneToo() {
    commitUntil("decide"::equals, InterruptedCommit::change);
    for (int steps = 1; ; steps++) {
      AtomicInteger left = new AtomicInteger(steps);
      try (TestWarehouse next = crashing(name -> left.getAndDecrement() <= 0)) {
        next.rows("t");
        break;
      } catch (Crash e) {
        assertOldOrNew("after step " + steps);
      }
    }
    assertSettled(OLD, "at the end");
  }

  @Test
  void aHookThatThrowsUndoesTheCommit() {
    try (TestWarehouse house = metastore.open(project);
        Work work = house.begin()) {
      change(work);
      work.create(definition("n", "k")).append("n", "k=1", "x");
      assertThatThrownBy(
              () ->
                  work.commit(
                      store -> {
                        throw new IllegalStateException("no lease");
                      }))
          .hasMessage("no lease");
    }
    assertSettled(OLD, "at once");
  }

  @ParameterizedTest
  @CsvSource({"decide, a b hive", "move, A B hive"})
  void whatAnotherProgramWritesBeforeRecoveryIsKept(String step, String rows) {
    commitUntil(
        name -> name.startsWith(step),
        work -> work.replace("t", "k=over", "A", "B").append("t", "k=add", "G"));
    for (String partition : List.of("k=over", "k=add")) {
      metastore.put(metastore.object("t", partition).location() + "/000000_0", "hive");
    }
    try (TestWarehouse next = metastore.open(project)) {
      next.rows("t");
    }
    assertThat(metastore.seenByOthers())
        .containsEntry("t/k=over", List.of(rows.split(" ")))
        .containsEntry("t/k=add", step.equals("decide") ? List.of("hive") : List.of("G", "hive"));
  }

  /** Returns whether the commit's hook ran, as the ledger would tell. */
  private boolean commitUntil(Predicate<String> crashesAt, Consumer<Work> change) {
    AtomicBoolean decided = new AtomicBoolean();
    try (TestWarehouse house = crashing(crashesAt);
        Work work = house.begin()) {
      change.accept(work);
      work.commit(store -> decided.set(true));
    } catch (Crash expected) {
      // The next process finds what this one has left.
    }
    return decided.get();
  }

  private TestWarehouse crashing(Predicate<String> crashesAt) {
    AtomicBoolean dead = new AtomicBoolean();
    return metastore.open(
        project,
        Clock.systemUTC(),
        step -> {
          if (dead.get() || crashesAt.test(step)) {
            dead.set(true);
            throw new Crash();
          }
        });
  }
}
