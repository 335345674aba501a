package dev.skep.formats;

import io.airlift.compress.Decompressor;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * Reads the framing that Hadoop puts around Snappy, LZ4 and LZO: each block's plain size, and then
 * its compressed chunks, each after its own size. Aircompressor's streams for this take a file that
 * is cut between two chunks for a whole one.
 */
public final class HadoopBlocks extends InputStream {
  /** None of the three can shrink data further, so no damaged size can fill the memory. */
  public static final long MAX_RATIO = 256;

  private final InputStream in;
  private final Decompressor decompressor;
  private byte[] chunk = new byte[0];
  private int position;
  private int limit;
  private int leftInBlock;

  public HadoopBlocks(InputStream in, Decompressor decompressor) {
    this.in = in;
    this.decompressor = decompressor;
  }

  @Override
  public int read() throws IOException {
    return fill() ? chunk[position++] & 0xFF : -1;
  }

  @Override
  public int read(byte[] bytes, int from, int length) throws IOException {
    if (length == 0) {
      return 0;
    } else if (!fill()) {
      return -1;
    }
    int count = Math.min(length, limit - position);
    System.arraycopy(chunk, position, bytes, from, count);
    position += count;
    return count;
  }

  /** False at the end of the last block. */
  private boolean fill() throws IOException {
    while (position == limit) {
      byte[] header = in.readNBytes(Integer.BYTES);
      if (leftInBlock > 0) {
        readChunk(size(header));
      } else if (header.length > 0) {
        leftInBlock = size(header);
      } else {
        return false;
      }
    }
    return true;
  }

  private void readChunk(int size) throws IOException {
    byte[] packed = in.readNBytes(size);
    if (packed.length < size) {
      throw cutShort();
    }
    int room = (int) Math.min(leftInBlock, size * MAX_RATIO);
    if (chunk.length < room) {
      chunk = new byte[room];
    }
    try {
      limit = decompressor.decompress(packed, 0, size, chunk, 0, room);
    } catch (RuntimeException e) {
      throw new IOException("a compressed block is damaged", e);
    }
    if (limit <= 0) {
      throw new IOException("a compressed block is damaged");
    }
    position = 0;
    leftInBlock -= limit;
  }

  private static int size(byte[] header) throws IOException {
    if (header.length < Integer.BYTES) {
      throw cutShort();
    }
    int size = ByteBuffer.wrap(header).getInt();
    if (size < 0) {
      throw new IOException("it is not in Hadoop's compressed blocks");
    }
    return size;
  }

  private static EOFException cutShort() {
    return new EOFException("a compressed block is cut short");
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
