package dev.skep.embedded.store;

import static dev.skep.embedded.store.TestWarehouse.definition;
import static dev.skep.embedded.store.TestWarehouse.external;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.embedded.store.TestWarehouse.Work;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.FileChange;
import dev.skep.engine.CommitOutcome;
import dev.skep.hiveql.PartitionSpec;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every {@link TableFormat} must do, for managed and for external tables. */
interface TableFormatContract {
  TestWarehouse house();

  /** False for a format that accepts every change, but whose scans are always empty. */
  boolean keepsFiles();

  /** False for a format that knows only a whole partition's row count. */
  default boolean countsEachFile() {
    return true;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  default void aScanSeesTheCommittedFilesAndItsOwnChanges(boolean isExternal) {
    create(isExternal);
    try (Work work = house().begin()) {
      assertRows(work.append("f", "k=1", "c"), "k=1/a", "k=1/b", "k=1/c", "k=2/z");
      assertRows(work.rewrite("f", "k=1", List.of("a", "c"), "d"), "k=1/b", "k=1/d", "k=2/z");
      assertRows(work.replace("f", "k=2"), "k=1/b", "k=1/d");
      assertCommitted("k=1/a", "k=1/b", "k=2/z");
      assertThat(work.files("f").keySet())
          .extracting(PartitionSpec::path)
          .containsExactly("k=1", "k=2");
      assertThat(work.transaction.writes())
          .extracting(write -> write.partition().path())
          .containsExactly("k=1", "k=2");
      work.commit();
    }
    assertCommitted("k=1/b", "k=1/d");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  default void aRewriteLeavesTheOtherFilesUntouchedAndGivesANewVersion(boolean isExternal) {
    create(isExternal);
    List<DataFile> before;
    String version;
    try (Work work = house().begin()) {
      before = work.files("f").get(PartitionSpec.of("k", "1"));
      version = work.partition("f", "k=1").version();
      work.rewrite("f", "k=1", List.of("a")).commit();
    }
    try (Work work = house().begin()) {
      assertRows(work, "k=1/b", "k=2/z");
      assertThat(work.files("f").get(PartitionSpec.of("k", "1")))
          .allMatch(
              file ->
                  before.stream()
                      .anyMatch(
                          old ->
                              old.source().equals(file.source())
                                  && old.version().equals(file.version())))
          .allMatch(
              file ->
                  file.bytes() == 1
                      && (!countsEachFile() || file.rows().equals(OptionalLong.of(1))));
      assertThat(work.partition("f", "k=1").version()).isNotEqualTo(version);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  default void aFileCannotBeRewrittenTwice(boolean isExternal) {
    create(isExternal);
    try (Work work = house().begin()) {
      FileChange removal =
          FileChange.rewrite(work.files("f").get(PartitionSpec.of("k", "2")), List.of());
      work.write("f", "k=2", removal);
      if (keepsFiles()) {
        assertThatThrownBy(() -> work.write("f", "k=2", removal))
            .hasMessageContaining("removed after it was read");
      }
    }
    try (Work work = house().begin().rewrite("f", "k=1", List.of("a"), "mine")) {
      house().commit(theirs -> theirs.rewrite("f", "k=1", List.of("a"), "theirs"));
      assertThat(work.commit() instanceof CommitOutcome.Conflict).isEqualTo(keepsFiles());
    }
    assertCommitted("k=1/b", "k=1/theirs", "k=2/z");
  }

  private void create(boolean isExternal) {
    house()
        .commit(
            work ->
                work.create(isExternal ? external("f", "k") : definition("f", "k"))
                    .append("f", "k=1", "a", "b")
                    .append("f", "k=2", "z"));
  }

  private void assertCommitted(String... rows) {
    try (Work work = house().begin()) {
      assertRows(work, rows);
    }
  }

  private void assertRows(Work work, String... rows) {
    assertThat(work.rows("f")).isEqualTo(keepsFiles() ? List.of(rows) : List.of());
  }
}
