package dev.skep.hadoop;

import dev.skep.formats.Rows;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.formats.duckdb.JavaScan;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.formats.vector.Carrier;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.type.HiveType;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.SchemaEvolution;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;

/** Reads and writes ORC with Apache ORC, a batch of columns at a time. */
public final class OrcConverter implements OrcFiles {
  /** DuckDB's vector size. */
  private static final int BATCH_ROWS = 2048;

  private final LocalDisk disk = new LocalDisk();

  @Override
  public Footer footer(Path orc) throws IOException {
    try (Reader reader = open(orc)) {
      return new Footer(OrcTypes.columns(reader.getSchema()), reader.getNumberOfRows());
    }
  }

  @Override
  public Rows scan(
      List<Path> files,
      List<Column> columns,
      List<Integer> used,
      boolean byPosition,
      BooleanSupplier proceed)
      throws IOException {
    List<JavaScan.Split> splits = new ArrayList<>();
    long rows = 0;
    for (int index = 0; index < files.size(); index++) {
      requireWanted(proceed);
      Path file = files.get(index);
      try (Reader reader = open(file)) {
        for (StripeInformation stripe : reader.getStripes()) {
          splits.add(
              new JavaScan.Split(index, () -> batches(file, stripe, columns, used, byPosition)));
        }
        rows += reader.getNumberOfRows();
      }
    }
    List<HiveType> types = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (int index : used) {
      values.add(Carrier.restore(JavaScan.column(values.size()), columns.get(index).type()));
      types.add(columns.get(index).type());
    }
    return new Rows(JavaScan.open(types, splits, rows, proceed), values);
  }

  @Override
  public long toParquet(
      Path orc,
      List<Column> columns,
      Path parquet,
      DuckDBConnection duckDb,
      BooleanSupplier proceed)
      throws IOException, SQLException {
    JavaScan.prepare(duckDb);
    List<Column> all = footer(orc).columns();
    List<Integer> used = columns.stream().map(all::indexOf).toList();
    Rows rows = scan(List.of(orc), all, used, /* byPosition= */ true, proceed);
    try (JavaScan scan = rows.scan();
        Statement statement = duckDb.createStatement()) {
      String values =
          IntStream.range(0, columns.size())
              .mapToObj(i -> rows.values().get(i) + " AS " + DuckDbSql.name(columns.get(i).name()))
              .collect(Collectors.joining(", "));
      return statement.executeLargeUpdate(
          "COPY (SELECT %s FROM %s) TO %s (FORMAT parquet)"
              .formatted(values, scan.sql(), DuckDbSql.string(parquet.toString())));
    } catch (SQLException e) {
      requireWanted(proceed);
      throw e;
    }
  }

  @Override
  public long fromParquet(
      List<Path> parquet,
      List<Column> columns,
      Path orc,
      Map<String, String> properties,
      DuckDBConnection duckDb,
      BooleanSupplier proceed)
      throws IOException, SQLException {
    StringJoiner carriers = new StringJoiner(", ");
    columns.forEach(c -> carriers.add(Carrier.toPlain("t." + DuckDbSql.name(c.name()), c.type())));
    String query = "SELECT " + carriers + " FROM " + DuckDbSql.parquet(parquet) + " t";
    TypeDescription schema = OrcTypes.schema(columns);
    VectorizedRowBatch batch = newBatch(schema);
    Arrays.stream(batch.cols).forEach(OrcColumnFiller::declareCalendar);
    long rows = 0;
    try (Writer writer = OrcFile.createWriter(LocalDisk.path(orc), options(schema, properties));
        DuckDBPreparedStatement statement = duckDb.prepare(query);
        DuckDBChunkedResult result = statement.query()) {
      while (result.nextChunk()) {
        requireWanted(proceed);
        DuckDBDataChunkReader chunk = result.chunk();
        batch.reset();
        batch.size = (int) chunk.rowCount();
        for (int i = 0; i < columns.size(); i++) {
          OrcColumnFiller.fill(chunk.vector(i), columns.get(i).type(), batch.cols[i]);
        }
        writer.addRowBatch(batch);
        rows += batch.size;
      }
    }
    // The driver ends a stream that fails as if it were complete.
    try (Statement statement = duckDb.createStatement();
        ResultSet count = statement.executeQuery("SELECT count(*) FROM (" + query + ")")) {
      if (!count.next() || count.getLong(1) != rows) {
        throw new IOException("The rows for " + orc + " broke off after " + rows);
      }
    }
    return rows;
  }

  private OrcFile.WriterOptions options(TypeDescription schema, Map<String, String> given)
      throws IOException {
    Properties properties = new Properties();

    properties.putAll(given);
    // Hive's default, which every release reads; ORC's own is ZSTD.
    properties.put(
        "orc.compress", given.getOrDefault("orc.compress", "ZLIB").toUpperCase(Locale.ROOT));
    try {
      return OrcFile.writerOptions(properties, disk.getConf())
          .fileSystem(disk)
          .setSchema(schema)
          .useUTCTimestamp(true)
          .setProlepticGregorian(true);
    } catch (IllegalArgumentException e) {
      throw new IOException("One of the orc.* properties is wrong: " + e.getMessage(), e);
    }
  }

  private OrcBatches batches(
      Path file,
      StripeInformation stripe,
      List<Column> columns,
      List<Integer> used,
      boolean byPosition)
      throws IOException {
    TypeDescription schema = OrcTypes.schema(columns);
    boolean[] included = new boolean[schema.getMaximumId() + 1];
    included[0] = true;
    for (int index : used) {
      TypeDescription column = schema.getChildren().get(index);
      Arrays.fill(included, column.getId(), column.getMaximumId() + 1, true);
    }
    try (Reader reader = open(file)) {
      Reader.Options options =
          reader
              .options()
              .range(stripe.getOffset(), stripe.getLength())
              .schema(schema)
              .include(included)
              .isSchemaEvolutionCaseAware(false)
              .forcePositionalEvolution(byPosition);
      return new OrcBatches(file.toString(), reader.rows(options), newBatch(schema), columns, used);
    } catch (IllegalArgumentException e) {
      throw new IOException(
          "The ORC file " + file + " does not fit the table's columns: " + e.getMessage(), e);
    }
  }

  /** With narrow decimals as longs. */
  private static VectorizedRowBatch newBatch(TypeDescription schema) {
    return schema.createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, BATCH_ROWS);
  }

  private Reader open(Path file) throws IOException {
    Reader reader;
    try {
      reader =
          OrcFile.createReader(
              LocalDisk.path(file),
              OrcFile.readerOptions(disk.getConf())
                  .filesystem(disk)
                  .useUTCTimestamp(true)
                  .convertToProlepticGregorian(true));
    } catch (IOException | RuntimeException e) {
      throw new IOException(file + " is not an ORC file, or is damaged", e);
    }
    if (reader.getSchema().getCategory() != TypeDescription.Category.STRUCT
        || SchemaEvolution.checkAcidSchema(reader.getSchema())) {
      reader.close();
      throw new IOException(
          file
              + " holds no plain rows; a transactional (ACID) table's files are not supported."
              + " Copy the table into an external one in Hive first");
    }
    return reader;
  }

  private static void requireWanted(BooleanSupplier proceed) throws InterruptedIOException {
    if (!proceed.getAsBoolean()) {
      throw new InterruptedIOException("The ORC conversion was stopped.");
    }
  }
}
