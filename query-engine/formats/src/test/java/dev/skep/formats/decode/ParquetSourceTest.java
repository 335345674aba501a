package dev.skep.formats.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.formats.decode.Decoding.Outcome;
import dev.skep.formats.reader.WantedColumn;
import dev.skep.formats.spelling.ColumnRules;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetSourceTest extends DecodingScenario {
  @Test
  void aFilesOwnTypesAreKept() throws IOException {
    decoding.zone = ZoneId.of("Asia/Shanghai");
    Path file =
        decoding.parquet(
            """
            SELECT 18446744073709551615::UBIGINT "Big Id", TIMESTAMPTZ '2021-02-21 20:00:00Z' "at",
              TIMESTAMP_NS '1969-12-31 23:59:59.5' nanos, TIME '10:30:00' clock, '\\xFF'::BLOB bytes,
              [{'a, b': 0.10::DECIMAL(2,2), 'm': MAP {'k': 'nan'::DOUBLE}, 'x': '\\xFF'::BLOB}] nested
            """);

    Outcome outcome = decoding.files(file);

    assertThat(outcome.columns())
        .containsExactly(
            "big_id decimal(20,0)",
            "at timestamp",
            "nanos timestamp",
            "clock string",
            "bytes binary",
            "nested array<struct<a, b:decimal(2,2),m:map<string,double>,x:binary>>");
    assertThat(outcome.rows())
        .containsExactly(
            "18446744073709551615|2021-02-22 04:00:00|1969-12-31 23:59:59.5|10:30:00|\\xFF|"
                + "[{'a, b': .10, 'm': {k=nan}, 'x': \\xFF}]");
  }

  @Test
  void valuesAreHeldToTheDeclaredTypes() throws IOException {
    Path file = decoding.parquet("FROM (VALUES (1, 2.0::DOUBLE, 'x'), (2, 2.5, 'y')) t(Id, n, s)");

    assertThat(decoding.columns("s string", "id bigint").files(file).rows())
        .containsExactly("x|1", "y|2");
    Outcome narrowed = decoding.columns("id string", "n int").files(file);
    assertThat(narrowed.rows()).containsExactly("1|2");
    assertThat(narrowed.rejects()).singleElement().asString().startsWith("2|column n: '2.5'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'x'", "{'key': 'zz', 'value': 1, 'f0': 1, 'f1': 2}"})
  void aColumnIsNotTakenForTheEntriesOfAMap(String other) throws IOException {
    decoding.zone = ZoneId.of("Asia/Shanghai");
    Path file =
        decoding.parquet(
            "SELECT MAP {'a': TIMESTAMPTZ '2021-01-01 00:00:00Z'} m, %1$s e, %1$s k, 1 n"
                .formatted(other));

    for (String n : List.of("n int", "n string")) {
      assertThat(decoding.columns("m map<string,timestamp>", n).files(file).rows())
          .containsExactly("{a='2021-01-01 08:00:00'}|1");
    }
  }

  @Test
  void manyFilesOfMixedShapesGiveTheRowsOfEachAlone() throws IOException {
    List<String> shapes =
        List.of("%1$d a, 'x%1$d' b", "'y%1$d' b, %1$d a", "%1$d::BIGINT a, 'z' b, 1 unread");
    decoding.columns("a bigint", "b string");
    Random random = new Random(1);
    List<Path> files = new ArrayList<>();
    List<String> alone = new ArrayList<>();
    for (int i = 0; i < 18; i++) {
      String values = shapes.get(i / 3 % shapes.size()).formatted(i);
      Path file = decoding.parquet("SELECT " + values + " FROM range(" + random.nextInt(3) + ")");
      if (random.nextInt(4) == 0) {
        byte[] plain = Files.readAllBytes(file);
        file = Path.of(file + ".gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
          out.write(plain);
        }
      }
      files.add(file);
      alone.addAll(decoding.files(file).rows());
    }

    Outcome together = decoding.files(files.toArray(Path[]::new));

    assertThat(together.rows()).isNotEmpty().isEqualTo(alone);
    assertThat(together.counts().rows()).hasSizeLessThan(files.size());
  }

  @Test
  void inferredTypesHoldTheValuesOfEveryFile() throws IOException {
    Outcome outcome =
        decoding.files(
            decoding.parquet("SELECT 0.5::FLOAT f, 12345 zip, 1 n, 1.25 d, {'a': 1} s"),
            decoding.parquet(
                "SELECT 1234567.89::DOUBLE f, '00123' zip, 5000000000 n, 100 d, {'b': 'x'} s"));

    assertThat(outcome.rows())
        .containsExactly(
            "0.5|12345|1|1.25|{'a': 1, 'b': NULL}",
            "1234567.89|00123|5000000000|100.00|{'a': NULL, 'b': x}");
    assertRefused(
        () -> decoding.files(decoding.parquet("SELECT 1 a"), decoding.parquet("SELECT true a")),
        "column a is boolean here, but int");
  }

  @Test
  void aTablesTypesDoNotAlterALaterFilesValues() throws IOException {
    decoding.columns.add(WantedColumn.inferred(Decoding.column("f float")));
    decoding.columns.add(WantedColumn.inferred(Decoding.column("zip bigint")));

    Outcome outcome =
        decoding.files(
            decoding.parquet("SELECT 0.5::FLOAT f, 1::BIGINT zip"),
            decoding.parquet("SELECT 0.1::DOUBLE f, 2 zip UNION ALL SELECT 1234567.89, 3"),
            decoding.parquet("SELECT 0.5::FLOAT f, '00123' zip"));

    assertThat(outcome.rows()).containsExactlyInAnyOrder("0.5|1", "0.1|2");
    assertThat(outcome.rejects()).hasSize(2);
  }

  @Test
  void anInstantAsTextIsInThePipelinesZone() throws IOException {
    decoding.zone = ZoneId.of("Asia/Shanghai");
    Path file = decoding.parquet("SELECT TIMESTAMPTZ '2021-01-01 20:00:00Z' a");

    assertThat(decoding.columns("a string").files(file).rows())
        .containsExactly("2021-01-02 04:00:00");
  }

  @Test
  void anInstantThatTheZoneMovesPast9999IsRejectedUnlessRounded() throws IOException {
    decoding.zone = ZoneId.of("Asia/Shanghai");
    Path file = decoding.parquet("SELECT TIMESTAMPTZ '9999-12-31 20:00:00Z' a");
    decoding.columns("a timestamp");

    for (Outcome outcome :
        List.of(decoding.files(file), decoding.csv("a\n9999-12-31T20:00:00Z\n"))) {
      assertThat(outcome.rejects()).singleElement().asString().contains("after the year 9999");
    }
    ColumnRules rounding = new ColumnRules(Optional.empty(), true, false);
    decoding.columns.set(
        0, new WantedColumn(Decoding.column("a timestamp"), Optional.empty(), false, rounding));
    assertThat(decoding.files(file).rows()).containsExactly("9999-12-31 23:59:59.999999");
  }

  @Test
  void aFileThatIsCutShortIsAnError() throws IOException {
    byte[] whole = Files.readAllBytes(decoding.parquet("SELECT 1 a"));

    assertRefused(() -> decoding.file("in.parquet", Arrays.copyOf(whole, 100)), "cut short");
  }
}
