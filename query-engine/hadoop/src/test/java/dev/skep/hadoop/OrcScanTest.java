package dev.skep.hadoop;

import static dev.skep.hadoop.OrcSample.DISK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.duckdb.vector.JavaScan;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hiveql.Column;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.orc.CompressionKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However a scan divides files, and whatever it remembers of them, it gives their rows. */
class OrcScanTest {
  private static final String ROW_TEXTS = "SELECT concat_ws('|', *COLUMNS('^c')) FROM %s";
  private static final Clock LATER = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(1));

  @TempDir private Path folder;
  private final OrcFooterCache footers = new OrcFooterCache(DISK, LATER, 1 << 20);

  @ParameterizedTest
  @CsvSource({"ZLIB, 7000, '', 2", "NONE, 10000, '', 2", "ZSTD, 0, '', 1", "SNAPPY, 10000, s, 1"})
  void theSplitsOfAStripeGiveEachRowOnce(
      CompressionKind codec, int stride, String bloomFilters, int splits)
      throws IOException, SQLException {
    Random random = new Random(stride);
    List<List<?>> rows = new ArrayList<>();
    for (long id = 0; id < 210_000; id++) {
      boolean sparse = id / 9000 % 3 == 0;
      rows.add(
          Arrays.asList(
              id,
              sparse || random.nextInt(9) == 0 ? null : BigDecimal.valueOf(random.nextInt(), 2),
              sparse ? "a text that repeats" : random.nextBoolean() ? null : "w" + id % 50,
              sparse ? Double.valueOf(0.5) : random.nextInt(4) == 0 ? null : (Double) (id + 0.5)));
    }
    String fields = "id:bigint,d:decimal(12,2),s:string,f:double";
    Path file =
        OrcSample.write(
            folder.resolve("a"),
            fields,
            rows,
            options ->
                options.compress(codec).rowIndexStride(stride).bloomFilterColumns(bloomFilters));
    JavaScan scan = scan(fields, file);
    assertThat(scan.splitCount()).isEqualTo(splits);
    assertThat(OrcSample.query(scan, ROW_TEXTS + " ORDER BY c0"))
        .isEqualTo(rows.stream().map(OrcScanTest::text).toList());
  }

  @Test
  void filesOfSeveralSchemasAndCalendarsShareAScan() throws IOException, SQLException {
    List<Path> files = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (long id = 0; id < 12; id++) {
      List<?> row =
          Arrays.asList(id, LocalDate.of(1200, 1, 1), id % 4 == 0 ? null : "a long text " + id)
              .subList(0, id % 3 == 0 ? 2 : 3);
      String fields = id % 3 == 0 ? "id:int,d:date" : "id:bigint,d:date,s:string";
      boolean gregorian = id % 2 == 0;
      files.add(
          OrcSample.write(
              folder.resolve("f" + id),
              fields,
              List.of(row),
              options -> options.setProlepticGregorian(gregorian)));
      expected.add(text(row));
    }
    JavaScan scan = scan("id:bigint,d:date,s:string", files.toArray(Path[]::new));
    assertThat(OrcSample.query(scan, ROW_TEXTS + " ORDER BY c0")).isEqualTo(expected);
  }

  @Test
  void aFooterIsForgottenWhenItsFileChangesEvenWithTheSameSizeAndTime()
      throws IOException, InterruptedException {
    Path file = oneRow("a", "x:bigint");
    Path other = oneRow("b", "y:bigint");
    OrcFooter first = footers.of(file);
    assertThat(footers.of(file)).isSameAs(first);

    assertThat(other).hasSize(Files.size(file));
    FileTime modified = Files.getLastModifiedTime(file);
    // The cache's clock runs ahead, so it does not wait for the file system's to advance.
    Thread.sleep(20);
    Files.write(file, Files.readAllBytes(other));
    Files.setLastModifiedTime(file, modified);
    assertThat(footers.of(file).schema().getFieldNames()).containsExactly("y");
  }

  @Test
  void aFooterIsNotKeptWhileItsFileIsNewOrPastTheLimit() throws IOException {
    Path file = oneRow("a", "x:bigint");
    Clock written = Clock.fixed(Files.getLastModifiedTime(file).toInstant(), ZoneOffset.UTC);
    OrcFooterCache early = new OrcFooterCache(DISK, written, 1 << 20);
    assertThat(early.of(file)).isNotSameAs(early.of(file));

    OrcFooterCache small = new OrcFooterCache(DISK, LATER, 1);
    OrcFooter first = small.of(file);
    small.of(oneRow("b", "x:bigint"));
    assertThat(small.of(file)).isNotSameAs(first);
  }

  @Test
  void aFileThatIsReplacedAfterPlanningFailsTheQuery() throws IOException {
    JavaScan scan = scan("x:bigint", oneRow("a", "x:bigint"));
    oneRow("a", "another:int");
    assertThatThrownBy(() -> OrcSample.query(scan, ROW_TEXTS))
        .hasMessageContaining("changed while it was read");
  }

  private Path oneRow(String name, String field) throws IOException {
    return OrcSample.write(
        folder.resolve(name),
        field,
        List.of(List.of(1L)),
        options -> options.compress(CompressionKind.NONE));
  }

  private JavaScan scan(String fields, Path... files) throws IOException {
    List<Column> columns = OrcSample.columns(fields);
    List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
    var selection = new OrcFiles.Selection(columns, all, Map.of(), true, ZoneOffset.UTC);
    return new OrcScan(DISK, footers, selection).of(OrcSample.inputs(files), 4, () -> true);
  }

  private static String text(List<?> row) {
    return row.stream()
        .filter(Objects::nonNull)
        .map(Object::toString)
        .collect(Collectors.joining("|"));
  }
}
