package dev.skep.embedded.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The lines of a stream as Hadoop finds them: ended by LF, CR or CRLF, without a leading BOM. */
final class Lines implements Closeable {
  private static final int MAX_LINE_BYTES = 256 << 20;
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final InputStream in;
  private long unread;
  private boolean atFileStart;
  private byte[] buffer = new byte[64 << 10];
  private int start;
  private int limit;
  private boolean afterReturn;

  /** Reads at most {@code length} bytes. */
  Lines(InputStream in, long length, boolean atFileStart) {
    this.in = in;
    this.unread = length;
    this.atFileStart = atFileStart;
  }

  /** The next line without its end, or null after the last. */
  byte @Nullable [] next() throws IOException {
    if (afterReturn && (start < limit || fill()) && buffer[start] == '\n') {
      start++;
    }
    afterReturn = false;
    int length = 0;
    do {
      byte[] bytes = buffer;
      for (int i = start + length, end = limit; i < end; i++) {
        byte next = bytes[i];
        if (next <= '\r' && (next == '\n' || next == '\r')) {
          afterReturn = next == '\r';
          byte[] line = take(i);
          start = i + 1;
          return line;
        }
      }
      length = limit - start;
    } while (fill());
    byte[] last = take(limit);
    start = limit;
    return last.length == 0 ? null : last;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private byte[] take(int end) {
    int mark = BYTE_ORDER_MARK.length;
    boolean marked =
        atFileStart
            && end - start >= mark
            && Arrays.equals(buffer, start, start + mark, BYTE_ORDER_MARK, 0, mark);
    atFileStart = false;
    return Arrays.copyOfRange(buffer, marked ? start + mark : start, end);
  }

  private boolean fill() throws IOException {
    if (limit == buffer.length) {
      int kept = limit - start;
      if (kept >= MAX_LINE_BYTES) {
        throw new IOException("a line is longer than the limit of 256 MB");
      }
      byte[] room = kept > buffer.length / 2 ? new byte[buffer.length * 2] : buffer;
      System.arraycopy(buffer, start, room, 0, kept);
      buffer = room;
      start = 0;
      limit = kept;
    }
    int read =
        unread == 0 ? -1 : in.read(buffer, limit, (int) Math.min(unread, buffer.length - limit));
    if (read < 0) {
      unread = 0;
      return false;
    }
    limit += read;
    unread -= read;
    return true;
  }
}
