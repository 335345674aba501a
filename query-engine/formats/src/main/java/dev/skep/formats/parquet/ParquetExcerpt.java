package dev.skep.formats.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.skep.formats.remote.ByteRange;
import dev.skep.formats.remote.RemoteFile;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.pruning.ValueRanges;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.io.EndianUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Copies some columns and row groups of a remote Parquet file into a local one, since DuckDB reads
 * only local files. The copy has the whole schema, and no holes: the other columns' pages are
 * placed far past its end, so that reading one fails.
 */
public final class ParquetExcerpt {
  private static final long NOWHERE = 1L << 60;

  /**
   * A column to copy.
   *
   * @param type the table's type for it
   * @param ranges a row group may be left out if it has no value within them
   */
  public record Wanted(HiveType type, ValueRanges ranges) {}

  private ParquetExcerpt() {}

  /**
   * @param copy an empty file that exists
   * @param choose gives the wanted columns by their places, from the names of all the file's
   *     columns
   * @throws UnreadableParquet if the file's content is at fault
   */
  public static void write(
      RemoteFile file, Path copy, Function<List<String>, Map<Integer, Wanted>> choose)
      throws IOException {
    if (file.size() <= RemoteFile.SMALL_BYTES) {
      file.copyTo(copy);
      return;
    }
    // Most footers fit in this guess, which saves a request.
    int guess = (int) Math.max(16 << 10, Math.min(file.size() / 100, 1 << 20));
    FileMetaData footer = ParquetFooter.read(file.size(), guess, file::read);
    SchemaNode root = SchemaNode.of(footer.getSchema());
    if (ParquetFile.needsRewriting(footer, root.modernized()) || hasWrongSizes(footer)) {
      file.copyTo(copy);
      return;
    }
    List<SchemaNode> columns = root.children();
    Map<Integer, Wanted> chosen =
        choose.apply(columns.stream().map(column -> column.element().getName()).toList());
    // A row group has a chunk for each leaf of the schema, in order.
    List<Boolean> wanted = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Wanted column = chosen.get(i);
      if (column != null && hasPlainIntegers(columns.get(i).element(), column.type())) {
        int leaf = wanted.size();
        footer.getRow_groups().removeIf(group -> isRuledOut(group, leaf, column.ranges()));
      }
      columns.get(i).elements().stream()
          .filter(element -> element.getNum_children() == 0)
          .forEach(unusedLeaf -> wanted.add(column != null));
    }
    footer.setNum_rows(ParquetFooter.countRows(footer));
    Files.write(copy, ParquetFooter.MAGIC.getBytes(US_ASCII), StandardOpenOption.WRITE);
    file.appendTo(copy, relocate(footer, wanted, file.size()));
    try (OutputStream out =
        new BufferedOutputStream(Files.newOutputStream(copy, StandardOpenOption.APPEND))) {
      ParquetFooter.write(footer, out);
    }
  }

  /** Whether the query sees the stored numbers as they are. All writers order those correctly. */
  private static boolean hasPlainIntegers(SchemaElement column, HiveType type) {
    ConvertedType meaning = column.getConverted_type();
    boolean signed =
        meaning == ConvertedType.INT_32
            || meaning == ConvertedType.INT_64
            || (meaning == null && !column.isSetLogicalType());
    boolean fits =
        (column.getType() == Type.INT32 && (type == Primitive.INT || type == Primitive.BIGINT))
            || (column.getType() == Type.INT64 && type == Primitive.BIGINT);
    return signed && fits && column.getRepetition_type() != FieldRepetitionType.REPEATED;
  }

  private static boolean isRuledOut(RowGroup group, int leaf, ValueRanges ranges) {
    Statistics known =
        leaf < group.getColumnsSize()
            ? group.getColumns().get(leaf).getMeta_data().getStatistics()
            : null;
    if (known == null
        || (ranges.nulls() && (!known.isSetNull_count() || known.getNull_count() != 0))) {
      return false;
    }
    return !ranges.overlaps(number(known.getMin_value()), number(known.getMax_value()));
  }

  private static @Nullable Long number(byte @Nullable [] bytes) {
    if (bytes != null && bytes.length == Integer.BYTES) {
      return (long) EndianUtils.readSwappedInteger(bytes, 0);
    }
    return bytes != null && bytes.length == Long.BYTES
        ? Long.valueOf(EndianUtils.readSwappedLong(bytes, 0))
        : null;
  }

  /** parquet-mr before 1.2.9, which gave no version, left a page header out of a chunk's size. */
  private static boolean hasWrongSizes(FileMetaData footer) {
    return footer.isSetCreated_by()
        && footer.getCreated_by().matches("(?s)parquet-mr( version 1\\.[0-2]\\..*)?");
  }

  /** Changes the footer to describe the copy, and returns the ranges that the copy holds. */
  private static List<ByteRange> relocate(FileMetaData footer, List<Boolean> wanted, long size)
      throws UnreadableParquet {
    List<ByteRange> ranges = new ArrayList<>();
    long end = ParquetFooter.MAGIC.length();
    for (RowGroup group : footer.getRow_groups()) {
      if (group.getColumnsSize() != wanted.size()) {
        throw new UnreadableParquet();
      }
      group.unsetFile_offset();
      group.unsetOrdinal();
      for (int i = 0; i < wanted.size(); i++) {
        ColumnChunk chunk = group.getColumns().get(i);
        ColumnMetaData column = chunk.getMeta_data();
        long start = ParquetRewriter.startOf(column);
        long length = column.getTotal_compressed_size();
        if (length < 0 || start < 0 || length > size - start) {
          throw new UnreadableParquet();
        }
        long moved = wanted.get(i) ? end : NOWHERE;
        if (start == column.getData_page_offset()) {
          column.unsetDictionary_page_offset();
        } else {
          column.setDictionary_page_offset(moved);
        }
        column.setData_page_offset(column.getData_page_offset() - start + moved);
        ParquetRewriter.dropIndexes(chunk);
        if (wanted.get(i)) {
          ranges.add(new ByteRange(start, length));
          end += length;
        } else {
          column.unsetStatistics();
        }
      }
    }
    return ranges;
  }
}
