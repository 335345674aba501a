package dev.skep.embedded.store;

import static dev.skep.embedded.store.TestWarehouse.definition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.store.TestWarehouse.Work;
import dev.skep.engine.History;
import dev.skep.hiveql.TableName;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stops a commit on a real metastore at each of its steps, as a crash does. */
@Tag("server")
class MetastoreCrashTest {
  private static final Map<String, List<String>> OLD =
      Map.of(
          "t/k=over",
          List.of("a", "b"),
          "t/k=one",
          List.of("c"),
          "t/k=two",
          List.of("d"),
          "t/k=drop",
          List.of("e"),
          "u/",
          List.of("f"));
  private static final Map<String, List<String>> NEW =
      Map.of(
          "t/k=over",
          List.of("A", "B"),
          "t/k=one",
          List.of("C", "c"),
          "t/k=two",
          List.of("D", "E", "d"),
          "t/k=add",
          List.of("G", "H"),
          "u/",
          List.of("F"));

  /** Nothing catches it, and every later step throws it too, so no cleanup runs. */
  private static final class Crash extends Error {}

  @TempDir Path project;
  private TestMetastore metastore;

  @BeforeEach
  void open() throws Exception {
    metastore = TestMetastore.emptied();
    try (TestWarehouse house = metastore.open(project)) {
      house.commit(
          work ->
              work.create(definition("t", "k"))
                  .create(definition("u"))
                  .append("t", "k=over", "a", "b")
                  .append("t", "k=one", "c")
                  .append("t", "k=two", "d")
                  .append("t", "k=drop", "e")
                  .append("u", "", "f"));
    }
  }

  /** Each way in which a partition can be switched. The table u is dropped and created again. */
  private static void change(Work work) {
    work.replace("t", "k=over", "A", "B")
        .append("t", "k=one", "C")
        .append("t", "k=two", "D", "E")
        .append("t", "k=add", "G", "H")
        .drop("t", "k=drop");
    work.drop("u").create(definition("u")).append("u", "", "F");
  }

  @Test
  void afterACrashAtAnyStepOthersSeeOldOrNewRowsAndTheNextProcessSettlesAll() {
    int undone = 0;
    int finished = 0;
    for (int step = 1; ; step++) {
      int last = step;
      AtomicInteger taken = new AtomicInteger();
      boolean decided =
          commitUntil(name -> taken.incrementAndGet() >= last, MetastoreCrashTest::change);
      String where = "after step " + step;
      metastore
          .seenByOthers()
          .forEach(
              (partition, rows) ->
                  assertThat(rows)
                      .as(partition + " " + where)
                      .isIn(OLD.get(partition), NEW.get(partition)));

      try (TestWarehouse next = metastore.open(project)) {
        assertThat(next.rows("u")).as(where).isEqualTo((decided ? NEW : OLD).get("u/"));
        assertSettled(decided ? NEW : OLD, where);
        if (taken.get() < step) {
          break;
        } else if (decided) {
          next.restore(new History.LastWrite(TableName.parse("t")));
          next.restore(new History.LastWrite(TableName.parse("u")));
          finished++;
        } else {
          undone++;
        }
      }
    }
    assertThat(undone).isGreaterThan(10);
    assertThat(finished).isGreaterThan(10);
  }

  @Test
  void aCrashWhileUndoingIsUndoneToo() {
    commitUntil("decide"::equals, MetastoreCrashTest::change);
    for (int steps = 1; ; steps++) {
      AtomicInteger left = new AtomicInteger(steps);
      try (TestWarehouse next = crashing(name -> left.getAndDecrement() <= 0)) {
        next.rows("t");
        break;
      } catch (Crash e) {
        metastore
            .seenByOthers()
            .forEach(
                (partition, rows) -> assertThat(rows).isIn(OLD.get(partition), NEW.get(partition)));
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

  /** The metastore and a program that reads the tables' folders agree, and the counts are right. */
  private void assertSettled(Map<String, List<String>> expected, String where) {
    assertThat(metastore.seenByOthers()).as(where).isEqualTo(expected);
    for (String table : List.of("t", "u")) {
      String folder = metastore.object(table, "").location();
      assertThat(folder).as(where).endsWith("/" + table);
      List<String> all =
          expected.entrySet().stream()
              .filter(each -> each.getKey().startsWith(table))
              .flatMap(each -> each.getValue().stream())
              .sorted()
              .toList();
      assertThat(metastore.rowsIn(folder)).as(where).isEqualTo(all);
    }
    MetastoreObject overwritten = metastore.object("t", "k=two");
    assertThat(overwritten.location()).as(where).endsWith("/t/k=two");
    assertThat(overwritten.parameters())
        .as(where)
        .containsEntry("numRows", "" + expected.get("t/k=two").size());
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
