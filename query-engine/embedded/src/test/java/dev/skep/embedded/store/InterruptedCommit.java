package dev.skep.embedded.store;

import static dev.skep.embedded.store.TestWarehouse.definition;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.store.TestWarehouse.Work;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** One commit on a real metastore, and what must hold wherever it is interrupted. */
abstract class InterruptedCommit {
  static final Map<String, List<String>> OLD =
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
  static final Map<String, List<String>> NEW =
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

  @TempDir Path project;
  TestMetastore metastore;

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
  static void change(Work work) {
    work.replace("t", "k=over", "A", "B")
        .append("t", "k=one", "C")
        .append("t", "k=two", "D", "E")
        .append("t", "k=add", "G", "H")
        .drop("t", "k=drop");
    work.drop("u").create(definition("u")).append("u", "", "F");
  }

  /** Before any recovery. */
  void assertOldOrNew(String where) {
    metastore
        .seenByOthers()
        .forEach(
            (partition, rows) ->
                assertThat(rows)
                    .as(partition + " " + where)
                    .isIn(OLD.get(partition), NEW.get(partition)));
  }

  /** The next process must settle the commit. It then restores the old rows of a decided one. */
  void recover(boolean decided, String where) {
    try (TestWarehouse next = metastore.open(project)) {
      assertThat(next.rows("u")).as(where).isEqualTo((decided ? NEW : OLD).get("u/"));
      assertSettled(decided ? NEW : OLD, where);
      if (decided) {
        next.restore("t");
        next.restore("u");
      }
    }
  }

  /** The metastore and a program that reads the tables' folders agree, and the counts are right. */
  void assertSettled(Map<String, List<String>> expected, String where) {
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
}
