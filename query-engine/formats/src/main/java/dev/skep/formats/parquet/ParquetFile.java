package dev.skep.formats.parquet;

import dev.skep.duckdb.sql.DuckDbSql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * A Parquet file from any writer, prepared for DuckDB. Java reads the footer, which decides time
 * zones and calendars, and rewrites a file that DuckDB cannot read. parquet-java is not used
 * because it needs Hadoop.
 *
 * @param path what DuckDB is to read: the file, or its copy
 */
public record ParquetFile(Path path, long rows, SchemaNode root, WriterRules rules) {
  private record Shape(List<SchemaElement> schema, WriterRules rules) {}

  /**
   * @param scratch asked for an unused path if DuckDB cannot read the file as it is; the caller
   *     deletes the copy that is written there
   * @param proceed asked while copying; false stops with an InterruptedIOException
   * @throws UnreadableParquet if the file's content is at fault
   */
  public static ParquetFile open(
      Path file, TimeSettings settings, Supplier<Path> scratch, BooleanSupplier proceed)
      throws IOException {
    FileMetaData footer = ParquetFooter.read(file);
    SchemaNode root = SchemaNode.of(footer.getSchema()).modernized();
    WriterRules rules = WriterRules.of(footer, settings);
    Path readable = file;
    if (needsRewriting(footer, root)) {
      readable = scratch.get();
      ParquetRewriter.copy(
          file,
          footer.setSchema(root.elements()),
          readable,
          proceed,
          ParquetRewriter.PageEditor.NONE);
    }
    return new ParquetFile(readable, ParquetFooter.countRows(footer), root, rules);
  }

  static boolean needsRewriting(FileMetaData footer, SchemaNode modernized)
      throws UnreadableParquet {
    return hasHadoopCodec(footer) || !modernized.elements().equals(footer.getSchema());
  }

  private static boolean hasHadoopCodec(FileMetaData footer) throws UnreadableParquet {
    boolean found = false;
    for (RowGroup group : footer.getRow_groups()) {
      for (ColumnChunk chunk : group.getColumns()) {
        if (!chunk.isSetMeta_data()) {
          throw new UnreadableParquet();
        }
        found |= isHadoopCodec(chunk.getMeta_data().getCodec());
      }
    }
    return found;
  }

  static boolean isHadoopCodec(CompressionCodec codec) {
    return codec == CompressionCodec.LZ4 || codec == CompressionCodec.LZO;
  }

  /** A key that is equal for files with the same {@link #columns}, which one scan can read. */
  public Record shape() {
    return new Shape(root.elements(), rules);
  }

  /** The query whose result {@link #columns} takes. */
  public String describe() {
    return "DESCRIBE FROM " + DuckDbSql.parquet(List.of(path));
  }

  public List<ParquetColumn> columns(ResultSet described) throws SQLException {
    List<ParquetColumn> columns = new ArrayList<>();
    for (SchemaNode field : root.children()) {
      if (!described.next()) {
        throw new SQLException("The Parquet column " + field.element().getName() + " is missing");
      }
      List<StoredTime> times = new ArrayList<>();
      field.elements().forEach(element -> rules.timeOf(element).ifPresent(times::add));
      columns.add(new ParquetColumn(described, times, rules.julianDates(), field.elements()));
    }
    return columns;
  }
}
