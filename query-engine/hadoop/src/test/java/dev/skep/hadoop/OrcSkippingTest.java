package dev.skep.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hiveql.pruning.ValueRanges;
import dev.skep.hiveql.pruning.ValueRanges.Range;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile.WriterImplementation;
import org.apache.orc.OrcFile.WriterVersion;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A scan gives every row that is within its ranges, and leaves out most others. */
class OrcSkippingTest {
  private static final int ROWS = 6000;
  private static final int GROUP = 1000;
  private static final List<String> LETTERS =
      List.of("", " ", "a", "b", "z", "é", "\uFFFD", "😀", "x".repeat(1100));

  @TempDir private Path folder;

  /**
   * A column of one type that is read as another.
   *
   * @param read the value that a stored one is read as
   */
  record Kind(
      String stored, String declared, Function<Random, Object> values, UnaryOperator<Object> read) {
    Kind(String type, Function<Random, Object> values) {
      this(type, type, values, value -> value);
    }

    @Override
    public String toString() {
      return stored + " as " + declared;
    }
  }

  static Stream<Kind> kinds() {
    Function<Random, Object> small = random -> random.nextInt(200) - 100L;
    Function<Random, Object> cents = random -> BigDecimal.valueOf(random.nextInt(900) - 450, 2);
    Function<Random, Object> words = random -> "w" + random.nextInt(300);
    return Stream.of(
        new Kind("tinyint", small),
        new Kind("bigint", random -> random.nextLong() >> random.nextInt(3)),
        new Kind("bigint", random -> random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE),
        new Kind("decimal(7,2)", cents),
        new Kind("decimal(38,2)", cents),
        new Kind("string", random -> letter(random) + letter(random) + letter(random)),
        new Kind("string", words),
        new Kind("date", random -> LocalDate.of(2011, 12, 1).plusDays(random.nextInt(60))),
        new Kind("date", random -> LocalDate.of(1 + random.nextInt(2000), 3, 1)),
        new Kind("timestamp", random -> time(random, 2020, 1 << 21)),
        new Kind("timestamp", random -> time(random, 1000 + random.nextInt(900), 1000)),
        new Kind("int", "bigint", small, value -> value),
        new Kind("int", "string", small, Object::toString),
        new Kind("char(6)", "string", words, value -> value),
        new Kind("varchar(6)", "string", words, value -> value),
        new Kind("string", "int", random -> "" + random.nextInt(200), v -> Long.valueOf("" + v)),
        new Kind(
            "double",
            "bigint",
            random -> random.nextInt(9) == 0 ? Double.NaN : random.nextInt(40) + 0.5,
            value -> ((Double) value).isNaN() ? null : (Object) ((Double) value).longValue()),
        new Kind(
            "decimal(7,2)",
            "decimal(7,1)",
            cents,
            value -> ((BigDecimal) value).setScale(1, RoundingMode.HALF_UP)));
  }

  private static String letter(Random random) {
    return LETTERS.get(random.nextInt(LETTERS.size()));
  }

  private static LocalDateTime time(Random random, int year, int seconds) {
    return LocalDateTime.of(year, 3, 1, 0, 0)
        .plusSeconds(random.nextInt(seconds))
        .plusNanos(1000L * random.nextInt(1_000_000));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void noWantedRowIsLeftOut(Kind kind) throws IOException, SQLException {
    Random random = new Random(kind.toString().hashCode());
    for (boolean gregorian : List.of(true, false)) {
      List<@Nullable Object> stored = clustered(kind, random);
      List<@Nullable Object> read =
          stored.stream().map(value -> value == null ? null : kind.read.apply(value)).toList();
      Path file = write(kind.stored, stored, gregorian);
      for (int trial = 0; trial < 6; trial++) {
        ValueRanges wanted = ranges(read, random);
        Set<Long> given = ids(file, kind.declared, wanted, random.nextBoolean());
        assertThat(
                LongStream.range(0, ROWS)
                    .filter(id -> isWanted(read.get((int) id), wanted) && !given.contains(id)))
            .as("rows lost with %s", wanted)
            .isEmpty();
      }
    }
  }

  /** No filter tests the rows of a wide decimal, so only the statistics can leave them out. */
  @Test
  void rowGroupsAreSkippedAndRowsDropped() throws IOException, SQLException {
    List<Object> numbers = LongStream.range(0, ROWS).<Object>mapToObj(BigDecimal::new).toList();
    ValueRanges wanted =
        new ValueRanges(List.of(new Range(numbers.get(2500), numbers.get(2509))), false);
    assertThat(ids(write("decimal(30,0)", numbers, true), "decimal(30,0)", wanted, true))
        .hasSize(GROUP);
    assertThat(ids(write("decimal(9,0)", numbers, true), "decimal(9,0)", wanted, true)).hasSize(10);
  }

  @Test
  void theStatisticsOfOldAndOtherWritersAreTrustedLess() {
    assertThat(trustIn(WriterImplementation.ORC_JAVA, WriterVersion.ORIGINAL))
        .isEqualTo(OrcSearchArguments.Trust.NOTHING);
    assertThat(trustIn(WriterImplementation.ORC_JAVA, WriterVersion.HIVE_4243))
        .isEqualTo(OrcSearchArguments.Trust.NOTHING);
    assertThat(trustIn(WriterImplementation.PRESTO, WriterVersion.PRESTO_ORIGINAL))
        .isEqualTo(OrcSearchArguments.Trust.INTEGERS_AND_DATES);
  }

  private OrcSearchArguments.Trust trustIn(WriterImplementation writer, WriterVersion version) {
    OrcProto.FileTail.Builder tail = OrcProto.FileTail.newBuilder();
    tail.getFooterBuilder().setWriter(writer.getId());
    tail.getPostscriptBuilder().setWriterVersion(version.getId());
    return OrcSearchArguments.Trust.in(
        new OrcFooter(folder, tail.build(), TypeDescription.createStruct()));
  }

  /** Sorted values, so that row groups differ, with some NULLs and one group of nothing else. */
  private static List<@Nullable Object> clustered(Kind kind, Random random) {
    Comparator<Object> order =
        (left, right) ->
            left instanceof Double number
                ? number.compareTo((Double) right)
                : ValueRanges.compare(left, right);
    List<@Nullable Object> values =
        new ArrayList<>(
            Stream.generate(() -> kind.values.apply(random)).limit(ROWS).sorted(order).toList());
    int empty = random.nextInt(ROWS / GROUP);
    for (int row = 0; row < ROWS; row++) {
      if (row / GROUP == empty || (row / GROUP % 2 == 0 && random.nextInt(20) == 0)) {
        values.set(row, null);
      }
    }
    return values;
  }

  /** Ranges that often end at the first or last value of a row group. */
  private static ValueRanges ranges(List<@Nullable Object> values, Random random) {
    TreeSet<Object> picked = new TreeSet<>(ValueRanges::compare);
    for (int i = random.nextInt(4) == 0 ? 200 : 4; i > 0; i--) {
      int edge = GROUP * random.nextInt(ROWS / GROUP) + (random.nextBoolean() ? 0 : GROUP - 1);
      Object value = values.get(random.nextBoolean() ? edge : random.nextInt(ROWS));
      if (value != null) {
        picked.add(value);
      }
    }
    List<Range> ranges = new ArrayList<>();
    while (!picked.isEmpty()) {
      Object lowest = picked.pollFirst();
      Object highest = random.nextInt(3) == 0 ? picked.pollFirst() : lowest;
      ranges.add(new Range(ranges.isEmpty() && random.nextInt(4) == 0 ? null : lowest, highest));
    }
    return new ValueRanges(ranges, random.nextInt(5) == 0);
  }

  private static boolean isWanted(@Nullable Object value, ValueRanges wanted) {
    return value == null ? wanted.nulls() : wanted.overlaps(value, value);
  }

  private Path write(String type, List<@Nullable Object> values, boolean gregorian)
      throws IOException {
    List<List<?>> rows = new ArrayList<>();
    for (Object value : values) {
      rows.add(Arrays.asList((long) rows.size(), -1L, value));
    }
    return OrcSample.write(
        folder.resolve("file"),
        "id:bigint,other:int,v:" + type,
        rows,
        options ->
            options
                .compress(CompressionKind.SNAPPY)
                .rowIndexStride(GROUP)
                .bloomFilterColumns("v")
                .setProlepticGregorian(gregorian));
  }

  /** By position the table has renamed the column, and by name it has moved it. */
  private static Set<Long> ids(Path file, String type, ValueRanges wanted, boolean byPosition)
      throws IOException, SQLException {
    String fields = byPosition ? "id:bigint,v:int,`1.x`:%s" : "id:bigint,v:%s,other:int";
    var selection =
        new OrcFiles.Selection(
            OrcSample.columns(fields.formatted(type)),
            List.of(0, 1, 2),
            Map.of(byPosition ? "1.x" : "v", wanted),
            byPosition,
            ZoneOffset.UTC);
    OrcFiles.Rows rows = new ApacheOrcFiles().scan(OrcSample.inputs(file), selection, () -> true);
    Set<Long> ids = new HashSet<>();
    OrcSample.query(rows.scan(), "SELECT c0 FROM %s").forEach(id -> ids.add(Long.valueOf(id)));
    return ids;
  }
}
