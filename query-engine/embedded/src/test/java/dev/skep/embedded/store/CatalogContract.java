package dev.skep.embedded.store;

import static dev.skep.embedded.store.TestWarehouse.definition;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.embedded.catalog.BucketLayout;
import dev.skep.embedded.catalog.Catalog.Guarantee;
import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.CatalogReader;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.PartitionFilter.Range;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.StoredFunction;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.store.TestWarehouse.Work;
import dev.skep.engine.CommitOutcome;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every {@link Catalog} must do. */
interface CatalogContract {
  /** Has the table {@code t} with the partition {@code dt=1}, already committed. */
  TestWarehouse house();

  /** Partition values that are hard to store and to compare, in order. */
  default List<String> oddValues() {
    return List.of("\0", "\1", "%", "A", "_", "a", "a\1", "a ", "a!", "～", "😀");
  }

  @Test
  default void definitionsComeBackExactly() {
    HiveType nested =
        new HiveType.MapType(
            new HiveType.CharType(3),
            new HiveType.ArrayType(
                new HiveType.StructType(
                    List.of(
                        new Column("a b", new HiveType.DecimalType(10, 2)),
                        new Column("c", new HiveType.VarcharType(9))))));
    CatalogDatabase sales =
        new CatalogDatabase("sales", Optional.of(""), Optional.empty(), Map.of("k", "v w"));
    StoredFunction function = new StoredFunction("sales", "f", "a.B", List.of("lib/a b.jar"));
    List<Table> created = new ArrayList<>();
    house()
        .commit(
            work -> {
              work.catalog.createDatabase(sales);
              work.catalog.createFunction(function);
              work.create(
                  definition("sales.full", "dt")
                      .columns(List.of(TableColumn.of("x", nested, Optional.of("订单 100% +😀\n"))))
                      .format(new StorageFormat("TEXTFILE", "s", Map.of("field.delim", "\0")))
                      .bucketing(
                          Optional.of(
                              new BucketLayout(
                                  List.of("x"),
                                  List.of(new BucketLayout.SortColumn("x", false)),
                                  4)))
                      .properties(Map.of("", "")));
              work.create(
                  definition("sales.v")
                      .view(Optional.of(new TableDefinition.View("SELECT 1", "d"))));
              created.addAll(work.catalog.tables("sales"));
            });

    try (Work work = house().begin()) {
      assertThat(work.catalog.tables("sales"))
          .extracting(Table::definition)
          .hasSize(2)
          .isEqualTo(created.stream().map(Table::definition).toList());
      // A metastore gives a table its own id and time.
      if (work.transaction.guarantee() != Guarantee.TABLE_BY_TABLE) {
        assertThat(work.catalog.tables("sales")).isEqualTo(created);
      }
      assertThat(work.catalog.databaseNames()).containsExactly("default", "sales");
      assertThat(work.catalog.database("sales")).contains(sales);
      assertThat(work.catalog.functions("sales")).containsExactly(function);
    }
  }

  @Test
  default void filtersFindExactlyTheMatchingPartitionsInOrder() {
    List<String> values = oddValues();
    List<PartitionSpec> all = new ArrayList<>();
    house()
        .commit(
            work -> {
              work.create(definition("p", "k", "m"));
              for (String k : values) {
                for (String m : values) {
                  String path = PartitionSpec.of("k", k) + "/" + PartitionSpec.of("m", m);
                  all.add(PartitionSpec.ofPath(path));
                  work.replace("p", path);
                }
              }
            });
    Random random = new Random(3);
    try (Work work = house().begin()) {
      for (int i = 0; i < 200; i++) {
        PartitionFilter filter =
            new PartitionFilter(Map.of("k", range(values, random), "m", range(values, random)));
        assertThat(work.catalog.partitions(work.table("p"), filter).stream().map(p -> p.spec()))
            .as(filter.toString())
            .containsExactlyElementsOf(all.stream().filter(filter::matches).toList());
      }
    }
  }

  private static Range range(List<String> values, Random random) {
    Optional<String> one = Optional.of(values.get(random.nextInt(values.size())));
    Optional<String> other = Optional.of(values.get(random.nextInt(values.size())));
    return switch (random.nextInt(6)) {
      case 0 -> new Range(Optional.empty(), Optional.empty());
      case 1 -> new Range(one, Optional.empty());
      case 2 -> new Range(Optional.empty(), one);
      case 3 -> new Range(one, other);
      default -> new Range(one, one);
    };
  }

  @Test
  default void aBatchGivesThePartitionsThatExist() {
    List<PartitionSpec> specs =
        IntStream.range(0, 1200).mapToObj(i -> PartitionSpec.of("dt", "" + i)).toList();
    house().commit(work -> work.append("t", "dt=700").append("t", "dt=other"));

    CatalogReader catalog = house().warehouse.definitions();
    Table table = catalog.table(TableName.parse("t")).orElseThrow();
    assertThat(catalog.partitions(table, specs).values())
        .extracting(Partition::spec)
        .containsExactlyInAnyOrder(specs.get(1), specs.get(700));
    assertThat(catalog.partition(table, specs.get(2))).isEmpty();
  }

  @Test
  default void theDefaultDatabaseAlwaysExists() {
    CatalogReader catalog = house().warehouse.definitions();

    assertThat(catalog.databaseNames()).containsExactly("default");
    assertThat(catalog.entry(Entry.Key.ofDatabase("default"))).isPresent();
    assertThat(catalog.entry(Entry.Key.ofDatabase("other"))).isEmpty();
  }

  @Test
  default void onlyItsOwnTransactionSeesWhatIsNotCommitted() {
    try (Work mine = house().begin();
        Work theirs = house().begin()) {
      mine.create(definition("u")).drop("t", "dt=1").append("t", "dt=2");

      assertThat(contents(mine)).containsExactly("t/dt=2", "u/");
      assertThat(contents(theirs)).containsExactly("t/dt=1");
    }
    assertThat(contents()).containsExactly("t/dt=1");
  }

  @Test
  default void aRenamedTableKeepsItsPartitionsAndARecreatedOneHasNone() {
    house().commit(work -> work.rename("t", "u"));
    assertThat(contents()).containsExactly("u/dt=1");

    house().commit(work -> work.drop("u").create(definition("u", "dt")).append("u", "dt=2"));
    assertThat(contents()).containsExactly("u/dt=2");
  }

  @Test
  default void aDroppedDatabaseTakesItsTablesAndFunctionsAlong() {
    house()
        .commit(
            work -> {
              work.catalog.createDatabase(CatalogDatabase.named("d"));
              work.catalog.createFunction(new StoredFunction("d", "f", "a.B", List.of()));
              work.create(definition("d.t"));
            });
    house().commit(work -> work.catalog.dropDatabase("d"));

    CatalogReader catalog = house().warehouse.definitions();
    assertThat(catalog.databaseNames()).containsExactly("default");
    assertThat(catalog.tables("d")).isEmpty();
    assertThat(catalog.entries(Entry.Kind.FUNCTION, "d")).isEmpty();
  }

  @Test
  default void overlappingCommitsEndAsTheGuaranteeSays() {
    try (Work mine = house().begin()) {
      mine.create(definition("other")).create(definition("u", "a")).append("u", "a=1");
      house().commit(theirs -> theirs.create(definition("u", "b")).append("u", "b=1"));
      Guarantee guarantee = mine.transaction.guarantee();

      CommitOutcome outcome = mine.commit();

      if (guarantee == Guarantee.IN_MEMORY) {
        assertThat(contents()).containsExactly("other/", "t/dt=1", "u/a=1");
      } else {
        assertThat(outcome).isInstanceOf(CommitOutcome.Conflict.class);
        assertThat(contents()).containsExactly("t/dt=1", "u/b=1");
      }
    }
  }

  private List<String> contents() {
    try (Work work = house().begin()) {
      return contents(work);
    }
  }

  /** Each partition of the default database, as {@code table/partition}. */
  private static List<String> contents(Work work) {
    return work.catalog.tables("default").stream()
        .flatMap(
            table ->
                work.catalog.partitions(table, PartitionFilter.ALL).stream()
                    .map(partition -> table.name().table() + "/" + partition.spec().path()))
        .toList();
  }
}
