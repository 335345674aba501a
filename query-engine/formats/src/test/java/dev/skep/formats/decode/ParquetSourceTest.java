package dev.skep.formats.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.formats.decode.Decoding.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ParquetSourceTest extends DecodingScenario {
  @Test
  void itsOwnTypesAreTaken() throws IOException {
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

  @Test
  void aFileThatIsCutShortIsAnError() throws IOException {
    byte[] whole = Files.readAllBytes(decoding.parquet("SELECT 1 a"));

    assertRefused(() -> decoding.file("in.parquet", Arrays.copyOf(whole, 100)), "cut short");
  }
}
