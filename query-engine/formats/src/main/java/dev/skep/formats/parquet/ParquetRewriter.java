package dev.skep.formats.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.skep.formats.HadoopBlocks;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/**
 * Copies a Parquet file page by page under a new footer. Pages in Hadoop's LZ4 or LZO, which DuckDB
 * lacks, are compressed again with Snappy. Values change only through a {@link PageEditor}.
 */
record ParquetRewriter(
    FileChannel source,
    CountingOutputStream out,
    BooleanSupplier proceed,
    SnappyCompressor snappy,
    PageEditor editor) {
  /** Gives the new body of a page, and changes its header and its chunk's metadata to match. */
  interface PageEditor {
    PageEditor NONE = (index, column, page, body) -> body;

    byte[] edit(int index, ColumnMetaData column, PageHeader page, byte[] body) throws IOException;
  }

  /** Changes {@code footer} to describe the copy. */
  static void copy(
      Path file, FileMetaData footer, Path copy, BooleanSupplier proceed, PageEditor editor)
      throws IOException {
    try (FileChannel source = FileChannel.open(file);
        CountingOutputStream out =
            new CountingOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
      ParquetRewriter rewriter =
          new ParquetRewriter(source, out, proceed, new SnappyCompressor(), editor);
      out.write(ParquetFooter.MAGIC.getBytes(US_ASCII));
      for (RowGroup group : footer.getRow_groups()) {
        long start = out.getByteCount();
        for (int i = 0; i < group.getColumnsSize(); i++) {
          rewriter.copy(i, group.getColumns().get(i));
        }
        group.setFile_offset(start).setTotal_compressed_size(out.getByteCount() - start);
      }
      ParquetFooter.write(footer, out);
    }
  }

  private void copy(int index, ColumnChunk chunk) throws IOException {
    ColumnMetaData column = chunk.getMeta_data();
    long from = startOf(column);
    if (column.getNum_values() > 0 && from < ParquetFooter.MAGIC.length()) {
      throw new UnreadableParquet();
    }
    InputStream in = new BufferedInputStream(Channels.newInputStream(source.position(from)));
    long start = out.getByteCount();
    column.setData_page_offset(start).unsetDictionary_page_offset();
    for (long values = 0; values < column.getNum_values(); ) {
      if (!proceed.getAsBoolean()) {
        throw new InterruptedIOException("Reading Parquet was stopped.");
      }
      PageHeader page = copyPage(in, index, column);
      if (page.isSetDictionary_page_header()) {
        column.setDictionary_page_offset(start).setData_page_offset(out.getByteCount());
      } else if (page.isSetData_page_header()) {
        values += page.getData_page_header().getNum_values();
      } else if (page.isSetData_page_header_v2()) {
        values += page.getData_page_header_v2().getNum_values();
      }
    }
    column.setTotal_compressed_size(out.getByteCount() - start);
    if (ParquetFile.isHadoopCodec(column.getCodec())) {
      column.setCodec(CompressionCodec.SNAPPY);
    }
    dropIndexes(chunk);
  }

  /** Where a chunk's first page is. */
  static long startOf(ColumnMetaData column) {
    // Some writers give 0 for no dictionary, and others start at the dictionary but do not say so.
    long dictionary = column.getDictionary_page_offset();
    long data = column.getData_page_offset();
    return dictionary > 0 && dictionary < data ? dictionary : data;
  }

  /** A copy leaves a chunk's indexes and Bloom filter behind. */
  static void dropIndexes(ColumnChunk chunk) {
    ColumnMetaData column = chunk.getMeta_data();
    column.unsetIndex_page_offset();
    column.unsetBloom_filter_offset();
    column.unsetBloom_filter_length();
    chunk.clear();
    chunk.setMeta_data(column).setFile_offset(0);
  }

  private PageHeader copyPage(InputStream in, int index, ColumnMetaData column) throws IOException {
    CompressionCodec codec = column.getCodec();
    PageHeader page;
    byte[] body;
    try {
      page = Util.readPageHeader(in);
      body = in.readNBytes(page.getCompressed_page_size());
      if (body.length < page.getCompressed_page_size()) {
        throw new UnreadableParquet();
      } else if (ParquetFile.isHadoopCodec(codec)) {
        body = withSnappy(page, body, codec);
        page.setCompressed_page_size(body.length).unsetCrc();
      }
    } catch (IOException | RuntimeException e) {
      throw new UnreadableParquet(e);
    }
    body = editor.edit(index, column, page, body);
    Util.writePageHeader(page, out);
    out.write(body);
    return page;
  }

  private byte[] withSnappy(PageHeader page, byte[] body, CompressionCodec codec)
      throws IOException {
    // A page of version 2 never compresses its levels, and may compress nothing.
    int levels = 0;
    if (page.isSetData_page_header_v2()) {
      DataPageHeaderV2 header = page.getData_page_header_v2();
      if (!header.isIs_compressed()) {
        return body;
      }
      levels =
          header.getRepetition_levels_byte_length() + header.getDefinition_levels_byte_length();
    }
    int size = page.getUncompressed_page_size() - levels;
    if (size > body.length * HadoopBlocks.MAX_RATIO) {
      throw new UnreadableParquet();
    }
    byte[] plain = decompress(Arrays.copyOfRange(body, levels, body.length), size, codec);
    byte[] result = Arrays.copyOf(body, levels + snappy.maxCompressedLength(size));
    int length = snappy.compress(plain, 0, size, result, levels, result.length - levels);
    return Arrays.copyOf(result, levels + length);
  }

  private static byte[] decompress(byte[] packed, int size, CompressionCodec codec)
      throws IOException {
    byte[] plain = new byte[size];
    if (size == 0) {
      return plain;
    } else if (codec == CompressionCodec.LZ4 && !startsAsHadoopBlock(packed, size)) {
      // Early releases of Arrow wrote a bare block under the same codec.
      if (new Lz4Decompressor().decompress(packed, 0, packed.length, plain, 0, size) != size) {
        throw new UnreadableParquet();
      }
      return plain;
    }
    Decompressor decompressor =
        codec == CompressionCodec.LZ4 ? new Lz4Decompressor() : new LzoDecompressor();
    try (InputStream in = new HadoopBlocks(new ByteArrayInputStream(packed), decompressor)) {
      IOUtils.readFully(in, plain);
    }
    return plain;
  }

  /** Hadoop puts the size of a block, and that of its first compressed piece, before the data. */
  private static boolean startsAsHadoopBlock(byte[] packed, int size) {
    ByteBuffer sizes = ByteBuffer.wrap(packed);
    return packed.length >= 2 * Integer.BYTES
        && Integer.toUnsignedLong(sizes.getInt()) <= size
        && Integer.toUnsignedLong(sizes.getInt()) <= sizes.remaining();
  }
}
