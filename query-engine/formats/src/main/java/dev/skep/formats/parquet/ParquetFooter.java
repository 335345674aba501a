package dev.skep.formats.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.io.EndianUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.UnsynchronizedByteArrayInputStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Reads and writes the end of a Parquet file: its metadata, their length and the magic word. */
public final class ParquetFooter {
  static final String MAGIC = "PAR1";

  private static final String ENCRYPTED_MAGIC = "PARE";
  private static final int TAIL_BYTES = Integer.BYTES + 4;
  private static final int MAX_BYTES = 100 << 20;

  private ParquetFooter() {}

  public static long countRows(Path file) throws IOException {
    return countRows(read(file));
  }

  static long countRows(FileMetaData footer) {
    return footer.getRow_groups().stream().mapToLong(RowGroup::getNum_rows).sum();
  }

  /** Gives exactly the bytes that are asked for. */
  @FunctionalInterface
  interface Bytes {
    byte[] read(long position, int length) throws IOException;
  }

  static FileMetaData read(Path file) throws IOException {
    try (FileChannel in = FileChannel.open(file)) {
      return read(in.size(), TAIL_BYTES, (position, length) -> read(in, position, length));
    }
  }

  /** The first read takes the last {@code guess} bytes, which the file must have. */
  static FileMetaData read(long size, int guess, Bytes in) throws IOException {
    long end = size - TAIL_BYTES;
    if (end < MAGIC.length()) {
      throw new UnreadableParquet();
    }
    byte[] tail = in.read(size - guess, guess);
    int before = guess - TAIL_BYTES;
    int length = EndianUtils.readSwappedInteger(tail, before);
    String magic = new String(tail, before + Integer.BYTES, MAGIC.length(), US_ASCII);
    if (magic.equals(ENCRYPTED_MAGIC)) {
      throw new UnreadableParquet("This Parquet file is encrypted, which is not supported.");
    } else if (!magic.equals(MAGIC) || length <= 0 || length > Math.min(end, MAX_BYTES)) {
      throw new UnreadableParquet();
    }
    byte[] metadata =
        length <= before
            ? Arrays.copyOfRange(tail, before - length, before)
            : in.read(end - length, length);
    try {
      // Thrift asks for one byte at a time, and a ByteArrayInputStream would lock for each.
      return Util.readFileMetaData(
          UnsynchronizedByteArrayInputStream.builder().setByteArray(metadata).get());
    } catch (IOException | RuntimeException e) {
      throw new UnreadableParquet(e);
    }
  }

  private static byte[] read(FileChannel in, long position, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    IOUtils.readFully(in.position(position), bytes);
    return bytes.array();
  }

  static void write(FileMetaData footer, OutputStream out) throws IOException {
    ByteArrayOutputStream metadata = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, metadata);
    metadata.writeTo(out);
    EndianUtils.writeSwappedInteger(out, metadata.size());
    out.write(MAGIC.getBytes(US_ASCII));
  }
}
