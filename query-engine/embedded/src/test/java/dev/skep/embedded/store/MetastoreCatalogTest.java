package dev.skep.embedded.store;

import static dev.skep.embedded.store.TestWarehouse.definition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.staging.UniqueIds;
import dev.skep.embedded.store.TestWarehouse.Work;
import dev.skep.engine.CommitOutcome;
import dev.skep.engine.History;
import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.Locations;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Hive metastore as the catalog. */
@Tag("server")
class MetastoreCatalogTest implements CatalogContract, TableFormatContract {
  @TempDir Path project;
  private TestMetastore metastore;
  private TestWarehouse house;

  @BeforeEach
  void open() throws Exception {
    metastore = TestMetastore.emptied();
    house = metastore.open(project);
    house.commit(work -> work.create(definition("t", "dt")).append("t", "dt=1", "old"));
  }

  @AfterEach
  void close() {
    if (house != null) {
      house.close();
      assertThat(house.messages).isEmpty();
    }
  }

  @Override
  public TestWarehouse house() {
    return house;
  }

  @Override
  public boolean keepsFiles() {
    return true;
  }

  @Override
  public boolean countsEachFile() {
    return false;
  }

  /** The metastore's database decides what a name can hold, and Derby ignores spaces at its end. */
  @Override
  public List<String> oddValues() {
    return List.of("%", "1-2", "A", "a", "a\"", "😀");
  }

  @Test
  void aWriterThatReadItsTargetConflictsEvenIfItFoundNothing() {
    for (String partition : List.of("dt=1", "dt=new")) {
      CommitOutcome outcome =
          race(
              mine -> mine.replace("t", partition, "merged from " + mine.rows("t").size()),
              () -> house.commit(theirs -> theirs.append("t", partition, "theirs")));
      assertThat(outcome).isInstanceOf(CommitOutcome.Conflict.class).asString().contains(partition);
    }
    String folder = metastore.object("t", "dt=1").location();
    assertThat(
            race(
                mine -> mine.replace("t", "dt=1", "of " + mine.rows("t").size()),
                () -> metastore.put(folder + "/000001_0", "hive")))
        .isInstanceOf(CommitOutcome.Conflict.class);
    assertThat(house.rows("t"))
        .containsExactly("dt=1/hive", "dt=1/old", "dt=1/theirs", "dt=new/theirs");
  }

  @Test
  void blindWritesFollowOneAnotherWithTheRightCount() {
    race(
        mine -> mine.append("t", "dt=1", "mine"),
        () -> house.commit(theirs -> theirs.replace("t", "dt=1", "theirs", "too")));
    assertThat(house.rows("t")).containsExactly("dt=1/mine", "dt=1/theirs", "dt=1/too");
    assertThat(metastore.object("t", "dt=1").parameters())
        .containsEntry("numRows", "3")
        .containsEntry("numFiles", "3");

    metastore.put(metastore.object("t", "dt=1").location() + "/000009_0", "uncounted");
    house.commit(work -> work.append("t", "dt=1", "more"));
    assertThat(metastore.object("t", "dt=1").parameters())
        .doesNotContainKeys("numRows", "COLUMN_STATS_ACCURATE");
  }

  @Test
  void noWriteIsLostToADropOrARename() {
    Runnable write = () -> house.commit(work -> work.append("t", "dt=" + UniqueIds.next(), "row"));
    assertThat(race(mine -> mine.drop("t"), write)).isInstanceOf(CommitOutcome.Conflict.class);
    assertThat(race(mine -> mine.rename("t", "u"), write))
        .isInstanceOf(CommitOutcome.Conflict.class);
    assertThat(
            race(
                mine -> mine.append("t", "dt=2", "row"),
                () -> house.commit(theirs -> theirs.rename("t", "u"))))
        .isInstanceOf(CommitOutcome.Conflict.class);
    assertThat(house.rows("u")).hasSize(3);
  }

  @Test
  void parallelPeriodsMayEachCreateTheirDatabaseAndTable() {
    Consumer<Work> create =
        work -> {
          work.catalog.createDatabase(CatalogDatabase.named("d"));
          work.create(definition("d.daily", "dt"));
        };
    race(
        create.andThen(work -> work.replace("d.daily", "dt=1", "one")),
        () -> house.commit(create.andThen(work -> work.replace("d.daily", "dt=2", "two"))));
    assertThat(house.rows("d.daily")).containsExactly("dt=1/one", "dt=2/two");
  }

  @Test
  void aRestoreBringsBackAnotherProgramsFilesAndTheirVersionAndCanBeUndone() {
    metastore.put(metastore.object("t", "dt=1").location() + "/000000_0", "hive");
    String version = version();
    house.commitInRun("7", work -> work.replace("t", "dt=1", "bad").append("t", "dt=2", "more"));

    History.Restoration restoration = house.restore(new History.Run("7", false));
    assertThat(metastore.seenByOthers()).isEqualTo(Map.of("t/dt=1", List.of("hive", "old")));
    assertThat(version()).isEqualTo(version);
    house.restore(new History.Run(restoration.id(), false));
    assertThat(house.rows("t")).containsExactly("dt=1/bad", "dt=2/more");

    metastore.put(metastore.object("t", "dt=1").location() + "/000000_0", "later");
    assertThatThrownBy(() -> house.restore("t")).hasMessageContaining("has been written again");
  }

  @Test
  void aDroppedTableLeavesNoFolderAndComesBackUntilItExpires() throws IOException {
    metastore.alter("t", "", table -> table.parameters().put("theirs", "1"));
    String folder = Locations.withoutFileScheme(metastore.object("t", "").location());
    house.commit(work -> work.replace("t", "dt=1", "new"));
    house.commit(work -> work.drop("t"));
    assertThat(metastore.files(folder).find(folder)).isEmpty();

    house.restore("t");
    assertThat(house.rows("t")).containsExactly("dt=1/new");
    assertThat(metastore.object("t", "").parameters()).containsEntry("theirs", "1");

    try (TestWarehouse later =
        metastore.open(project, Clock.offset(Clock.systemUTC(), Duration.ofDays(8)), step -> {})) {
      later.warehouse.tidy(house.messages::add);
    }
    assertThat(metastore.files(folder).list(Locations.parent(folder)))
        .extracting(FileEntry::name)
        .doesNotContain(".skep-commits");
    assertThat(house.rows("t")).containsExactly("dt=1/new");
    assertThatThrownBy(() -> house.restore("t")).hasMessageContaining("expired");
  }

  private String version() {
    try (Work work = house.begin()) {
      return work.transaction.version(TableName.parse("t"), PartitionSpec.of("dt", "1"));
    }
  }

  private CommitOutcome race(Consumer<Work> mine, Runnable theirs) {
    try (Work work = house.begin()) {
      mine.accept(work);
      theirs.run();
      return work.commit();
    }
  }
}
