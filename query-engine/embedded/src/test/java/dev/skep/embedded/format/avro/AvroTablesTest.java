package dev.skep.embedded.format.avro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.testkit.TestProject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the corpus cannot record: files from other writers, schema files, damage and refusals. */
class AvroTablesTest {
  private static final String ID = "{'name':'id','type':'long'}";
  private static final String NAME = "{'name':'name','type':'string'}";

  @TempDir Path folder;
  private TestProject project;

  @BeforeEach
  void openProject() {
    project = new TestProject(folder);
  }

  private static String record(String... fields) {
    return "{'type':'record','name':'r','fields':[%s]}"
        .formatted(String.join(",", fields))
        .replace('\'', '"');
  }

  private static String literal(String... fields) {
    return " STORED AS AVRO TBLPROPERTIES ('avro.schema.literal'='" + record(fields) + "')";
  }

  private Path write(
      String name, String schemaText, Map<String, String> header, Stream<List<?>> rows)
      throws IOException {
    Schema schema = new Schema.Parser().parse(schemaText);
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    try (DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      header.forEach(out::setMeta);
      out.create(schema, file.toFile());
      for (List<?> row : rows.toList()) {
        GenericRecord record = new GenericData.Record(schema);
        for (int i = 0; i < row.size(); i++) {
          record.put(i, row.get(i));
        }
        out.append(record);
      }
    }
    return file;
  }

  private DataFileReader<GenericRecord> onlyFileIn(String name) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve(name))) {
      return new DataFileReader<>(
          files.findFirst().orElseThrow().toFile(), new GenericDatumReader<>());
    }
  }

  @Test
  void eachRowOfALargeFileIsReadOnceAndACutFileIsRefused() throws IOException {
    Random random = new Random(17);
    int rows = 40_000;
    Path file =
        write(
            "in/a.avro",
            record(ID, NAME),
            Map.of(),
            Stream.iterate(1L, id -> id + 1)
                .limit(rows)
                .map(id -> List.of(id, "x".repeat(random.nextInt(500)))));
    assertThat(Files.size(file)).isGreaterThan(2 * AvroScans.SPLIT_BYTES);
    project
        .write("in/empty", "")
        .sql(
            "CREATE EXTERNAL TABLE t (id BIGINT) STORED AS AVRO LOCATION 'in'; CREATE TABLE own LIKE t");
    assertThat(
            project.rows(
                "SELECT count(*), count(DISTINCT id), max(id) FROM t; SELECT count(*) FROM t"))
        .containsExactly("40000|40000|40000", "40000");

    byte[] whole = Files.readAllBytes(file);
    for (long length : List.of(2L, 40L, AvroScans.SPLIT_BYTES + 1, whole.length - 1L)) {
      Files.write(file, Arrays.copyOf(whole, (int) length));
      project.trySql("SELECT sum(id) FROM t").failed("a.avro", "damaged or cut short");
    }
    project
        .trySql("LOAD DATA LOCAL INPATH 'in/a.avro' INTO TABLE own")
        .failed("a.avro", "cut short");
  }

  /** Hive matches a file's fields by their declared case, and shows them in lower case. */
  @Test
  void structFieldsKeepTheirCaseOnlyInTheFile() throws IOException {
    assertThat(
            project.rows(
                "CREATE TABLE t (s STRUCT<Ab:INT>) STORED AS AVRO; INSERT INTO t SELECT named_struct('ab', 1); SELECT s FROM t"))
        .containsExactly("{\"ab\":1}");
    try (DataFileReader<GenericRecord> file = onlyFileIn("warehouse/t")) {
      assertThat(file.getSchema().toString()).contains("\"Ab\"");
    }
  }

  @Test
  void fieldsOfEveryTypeAreSkipped() {
    assertThat(
            project.rows(
                """
        CREATE TABLE t STORED AS AVRO AS SELECT true a, -1 b, -5000000000 c, cast(1 AS FLOAT) d, 2D e, 'text' f, 1.5 g,
          array(map('k', named_struct('n', 1))) h, cast(NULL AS INT) i, 'last' z;
        SELECT z FROM t
        """))
        .containsExactly("last");
  }

  @Test
  void aTableFollowsTheFileOfItsSchema() {
    project.write("s.avsc", record(ID));
    project.sql(
        "CREATE TABLE t STORED AS AVRO TBLPROPERTIES ('avro.schema.url'='s.avsc'); INSERT INTO t VALUES (1)");
    project.write("s.avsc", record("{'name':'name','type':'string','default':'none'}", ID));
    assertThat(project.rows("INSERT INTO t VALUES ('b', 2); SELECT * FROM t ORDER BY id"))
        .containsExactly("none|1", "b|2");
    assertThat(project.rows("SHOW CREATE TABLE t")).noneMatch(line -> line.contains("skep."));

    project.write("s.avsc", record(ID, "{'name':'extra','type':'int'}"));
    project.trySql("SELECT * FROM t").failed("has no field extra", "no default");
    project.write("s.avsc", "{");
    project.trySql("SELECT id FROM t").failed("avro.schema.url", "is not an Avro schema");
    project.trySql("INSERT INTO t VALUES (3)").failed("avro.schema.url");
    project
        .trySql("ALTER TABLE t SET TBLPROPERTIES ('avro.schema.url'='no.avsc')")
        .failed("no.avsc", "does not exist");
    assertThat(
            project.rows(
                "ALTER TABLE t UNSET TBLPROPERTIES ('avro.schema.url'); SELECT sum(id) FROM t"))
        .containsExactly("3");
  }

  @Test
  void schemasThatNoTableCanHaveAreRefused() {
    Map.of(
            "t" + literal("{'name':'u','type':['null','int','string']}"),
            "u is a UNIONTYPE",
            "t" + literal("{'name':'next','type':['null','r']}"),
            "contains itself",
            "t" + literal(ID, "{'name':'ID','type':'int'}"),
            "Two fields are named id",
            "t" + literal("{'name':'a','type':'nothing'}"),
            "is not an Avro schema",
            "t PARTITIONED BY (id INT)" + literal(ID),
            "also a partition column",
            "t" + literal(ID) + " AS SELECT 1 a, 2 b",
            "has 1 columns",
            "t (`a b` INT) STORED AS AVRO",
            "cannot hold the name 'a b'",
            "t STORED AS AVRO",
            "needs a column list")
        .forEach((table, reason) -> project.trySql("CREATE TABLE " + table).failed(reason));
  }

  @Test
  void columnsAreFollowedThroughRenamesAndNewTypes() {
    assertThat(
            project.rows(
                """
                CREATE TABLE t (a INT, b STRING) PARTITIONED BY (p INT) STORED AS AVRO;
                INSERT INTO t PARTITION (p = 1) VALUES (1, 'x');
                ALTER TABLE t CHANGE b c STRING; ALTER TABLE t CHANGE a b STRING; ALTER TABLE t ADD COLUMNS (a INT);
                INSERT INTO t PARTITION (p = 1) VALUES ('two', 'y', 2);
                ALTER TABLE t SET FILEFORMAT PARQUET; INSERT INTO t PARTITION (p = 2) VALUES ('3', 'z', 3);
                SELECT * FROM t ORDER BY c
                """))
        .containsExactly("1|x|NULL|1", "two|y|2|1", "3|z|3|2");
  }

  @Test
  void aColumnListReadsOtherWritersNamesAndLogicalTypes() throws IOException {
    write(
        "in/a.avro",
        record(
            "{'name':'userId','type':'int'}",
            "{'name':'seen','type':{'type':'long','logicalType':'timestamp-micros'}}",
            "{'name':'price','type':{'type':'bytes','logicalType':'decimal','precision':4,'scale':1}}",
            "{'name':'texts','type':{'type':'array','items':'bytes'}}"),
        Map.of(),
        Stream.of(
            List.of(
                7,
                1_000_001L,
                ByteBuffer.wrap(new byte[] {-5}),
                List.of(ByteBuffer.wrap(new byte[] {'a', -1})))));
    String table = "CREATE EXTERNAL TABLE %s STORED AS AVRO LOCATION 'in'; SELECT * FROM ";
    assertThat(
            project.rows(
                table.formatted(
                        "t (userid BIGINT, seen TIMESTAMP, price DECIMAL(30,2), texts ARRAY<STRING>)")
                    + "t"))
        .containsExactly("7|1970-01-01 00:00:01.000001|-0.50|[\"a\ufffd\"]");
    project.trySql(table.formatted("u (seen INT)") + "u").failed("a.avro", "seen is of type long");
  }

  @Test
  void timestampsAreReadInTheWritersZoneOrElseTheSessions() throws IOException {
    String schema =
        record(NAME, "{'name':'seen','type':{'type':'long','logicalType':'timestamp-millis'}}");
    long noon = Instant.parse("2021-07-01T12:00:00Z").toEpochMilli();
    write("in/a", schema, Map.of("writer.time.zone", "Asia/Tokyo"), Stream.of(List.of("a", noon)));
    write("in/b", schema, Map.of(), Stream.of(List.of("b", noon)));
    assertThat(
            project.rows(
                """
                CREATE EXTERNAL TABLE t (name STRING, seen TIMESTAMP) STORED AS AVRO LOCATION 'in';
                SET hive.local.time.zone=Europe/Berlin; SELECT hour(seen) FROM t ORDER BY name;
                SET hive.avro.timestamp.skip.conversion=true; SELECT hour(seen) FROM t ORDER BY name
                """))
        .containsExactly("21", "14", "21", "12");
  }

  @Test
  void everyTimeIsReadBackAsWrittenEvenIfTheZoneSkipsIt() {
    List<String> times =
        List.of(
            "1500-03-01 10:00:00",
            "1582-10-10 00:00:00",
            "2021-03-28 02:30:00",
            "2021-10-31 02:30:00");
    StringBuilder script =
        new StringBuilder(
            "SET hive.local.time.zone=Europe/Berlin; CREATE TABLE t (seen TIMESTAMP) STORED AS AVRO;");
    times.forEach(time -> script.append("INSERT INTO t VALUES (timestamp '" + time + "');"));
    project.sql(script.toString());
    assertThat(project.rows("SELECT CAST(seen AS STRING) s FROM t ORDER BY s")).isEqualTo(times);
  }

  @Test
  void eachCodecIsWrittenAndRead() throws IOException {
    project.sql("CREATE EXTERNAL TABLE t (n INT) STORED AS AVRO LOCATION 'out'");
    String write =
        "SET hive.exec.compress.output=true; SET avro.output.codec=%s; INSERT OVERWRITE DIRECTORY 'out' STORED AS AVRO SELECT 5 n; SELECT n FROM t";
    for (String codec : List.of("deflate", "snappy", "zstandard", "bzip2", "xz")) {
      assertThat(project.rows(write.formatted(codec))).containsExactly("5");
      try (DataFileReader<GenericRecord> file = onlyFileIn("out")) {
        assertThat(file.getMetaString("avro.codec")).isEqualTo(codec);
      }
    }
    project.trySql(write.formatted("lzo")).failed("avro.output.codec is 'lzo'");
  }

  @Test
  void createTableAsFillsAGivenSchemaByPosition() {
    assertThat(
            project.rows(
                "CREATE TABLE t"
                    + literal(ID, NAME)
                    + " AS SELECT 1 a, 2 b; SELECT id, length(name) FROM t"))
        .containsExactly("1|1");
    project.trySql("INSERT INTO t VALUES (2, NULL)").failed("name is NULL");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theSchemaOutlivesAChangeOfFormatAndIsCopiedByLike(boolean inFile) throws IOException {
    write("in/a.avro", record(ID, NAME), Map.of(), Stream.of(List.of(1L, "Ada")));
    String[] fields = {
      ID,
      "{'name':'label','type':'string','aliases':['name']}",
      "{'name':'score','type':'int','default':7}"
    };
    project.write("t.avsc", record(fields));
    String stored =
        inFile ? " STORED AS AVRO TBLPROPERTIES ('avro.schema.url'='t.avsc')" : literal(fields);
    String add = " ADD PARTITION (dt = 'a') LOCATION 'in'";
    project.sql("CREATE EXTERNAL TABLE t PARTITIONED BY (dt STRING)" + stored);
    project.sql("CREATE EXTERNAL TABLE twin LIKE t; ALTER TABLE twin" + add);
    assertThat(project.sql("SELECT * FROM twin")).containsExactly("1\tAda\t7\ta");

    project.sql("ALTER TABLE t" + add + "; ALTER TABLE t SET FILEFORMAT PARQUET");
    project.sql("ALTER TABLE t ADD COLUMNS (extra INT); ALTER TABLE t CHANGE score score BIGINT");
    project.sql("INSERT INTO t PARTITION (dt = 'b') VALUES (2, 'Bo', 8, 9)");
    assertThat(project.sql("SELECT * FROM t ORDER BY id"))
        .containsExactly("1\tAda\t7\tNULL\ta", "2\tBo\t8\t9\tb");
  }

  @Test
  void digitsAfterTheMillisecondsAreDroppedOnlyOnRequest() {
    project.sql("CREATE TABLE t (seen ARRAY<TIMESTAMP>) STORED AS AVRO");
    String insert = "INSERT INTO t SELECT array(TIMESTAMP '2021-03-01 10:00:00.123456')";
    assertThat(project.trySql(insert).failed().messages())
        .contains("an element of seen has digits after the milliseconds");
    project.sql("SET skep.overflow=wrap; " + insert);
    assertThat(project.sql("SELECT seen[0] FROM t")).containsExactly("2021-03-01 10:00:00.123");
  }
}
