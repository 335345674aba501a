package dev.skep.formats.decode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroTest extends DecodingScenario {
  private final Map<String, String> meta = new HashMap<>();
  private String codec = "null";

  /** Each record, in Avro's JSON, becomes a block. */
  private byte[] avro(String fields, String... records) throws IOException {
    String json = "{'type': 'record', 'name': 'R', 'fields': [" + fields + "]}";
    Schema schema = new Schema.Parser().parse(json.replace('\'', '"'));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      meta.forEach(writer::setMeta);
      writer.setCodec(CodecFactory.fromString(codec)).create(schema, bytes);
      for (String record : records) {
        writer.append(
            new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().jsonDecoder(schema, record.replace('\'', '"'))));
        writer.sync();
      }
    }
    return bytes.toByteArray();
  }

  private static String logical(String name, String type, String logicalType) {
    return "{'name': '%s', 'type': {'type': '%s', 'logicalType': '%s', 'precision': 5, 'scale': 2}}"
        .formatted(name, type, logicalType);
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "bzip2", "xz", "zstandard"})
  void typesComeFromTheSchema(String codec) throws IOException {
    this.codec = codec;
    byte[] file =
        avro(
            """
            {'name': 'orderId', 'type': ['null', 'int', 'long']},
            {'name': 'state', 'type': {'type': 'enum', 'name': 'E', 'symbols': ['NEW']}},
            {'name': 'tags', 'type': {'type': 'map', 'values': {'type': 'array', 'items': 'float'}}},
            {'name': 'to', 'type': {'type': 'record', 'name': 'T', 'fields': [{'name': 'zipCode', 'type': 'string'}]}},
            {'name': 'next', 'type': ['null', 'boolean', 'string']},
            """
                + logical("price", "bytes", "decimal"),
            "{'orderId': {'long': 7}, 'state': 'NEW', 'tags': {'a': [0.1, 2]}, 'to': {'zipCode': '007'}, 'next': {'boolean': true}, 'price': '\\u00FF'}");
    Decoding.Outcome outcome = decoding.file("part-0", file);
    assertThat(outcome.columns())
        .containsExactly(
            "order_id bigint",
            "state string",
            "tags map<string,array<float>>",
            "to struct<zip_code:string>",
            "next string",
            "price decimal(5,2)");
    assertThat(outcome.rows()).containsExactly("7|NEW|{a=[0.1, 2.0]}|{'zip_code': 007}|true|-0.01");
  }

  @Test
  void anInstantMovesToThePipelinesZoneUnlessHiveWroteIt() throws IOException {
    decoding.zone = ZoneId.of("Asia/Shanghai");
    String fields =
        String.join(
            ",",
            logical("a", "long", "timestamp-millis"),
            logical("b", "long", "local-timestamp-micros"),
            logical("c", "int", "date"),
            logical("d", "int", "time-millis"));
    String record = "{'a': 0, 'b': -1, 'c': 18679, 'd': 61000}";
    assertThat(decoding.file("in.avro", avro(fields, record)).rows())
        .containsExactly("1970-01-01 08:00:00|1969-12-31 23:59:59.999999|2021-02-21|00:01:01");
    meta.put("writer.time.zone", "Europe/Berlin");
    assertThat(decoding.file("in.avro", avro(fields, record)).rows().get(0))
        .startsWith("1970-01-01 01:00:00|");
  }

  @Test
  void aWriterMaySayThatItsCalendarIsJulian() throws IOException {
    String field = logical("day", "int", "date");
    assertThat(decoding.file("in.avro", avro(field, "{'day': -719162}")).rows())
        .containsExactly("0001-01-01");
    meta.put("org.apache.spark.legacyDateTime", "");
    assertThat(decoding.file("in.avro", avro(field, "{'day': -719164}", "{'day': 0}")).rows())
        .containsExactly("0001-01-01", "1970-01-01");
  }

  @Test
  void aBadValueRejectsItsRecordByItsNumber() throws IOException {
    byte[] file = avro("{'name': 'n', 'type': 'string'}", "{'n': '1'}", "{'n': 'x'}");
    Decoding.Outcome outcome = decoding.columns("n int").file("in.avro", file);
    assertThat(outcome.rows()).containsExactly("1");
    assertThat(outcome.rejects()).singleElement().asString().startsWith("2|column n");
    assertThat(decoding.file("in.avro", avro("{'name': 'n', 'type': 'int'}")).rows()).isEmpty();
  }

  @Test
  void aFileThatEndsWithinABlockIsAnError() throws IOException {
    String fields = "{'name': 'n', 'type': 'string'}";
    String record = "{'n': '" + "x".repeat(70) + "'}";
    Set<Integer> blockEnds = Set.of(avro(fields).length, avro(fields, record).length);
    byte[] whole = avro(fields, record, record);
    decoding.columns("n string");
    for (int length = 1; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      if (!blockEnds.contains(length)) {
        assertRefused(() -> decoding.file("in.avro", cut), "cut short");
      }
    }
  }

  @Test
  void aRecursiveTypeIsJsonUpToTheLimit() throws IOException {
    String fields = "{'name': 'next', 'type': ['null', 'R']}";
    IntFunction<String> chain =
        n -> "{'next': {'R': ".repeat(n) + "{'next': null}" + "}}".repeat(n);
    assertThat(decoding.file("in.avro", avro(fields, chain.apply(2))).rows())
        .containsExactly("{'next': '{\"next\":null}'}");
    assertRefused(
        () -> decoding.file("in.avro", avro(fields, chain.apply(101))), "record 1", "100 levels");
  }
}
