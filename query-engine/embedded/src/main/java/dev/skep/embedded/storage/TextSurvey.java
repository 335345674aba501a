package dev.skep.embedded.storage;

import dev.skep.embedded.duckdb.Executor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Finds a text file's {@link LineEnds} and counts its lines, in one pass that can also copy it. It
 * looks at eight bytes at a time, since it stands between every loaded file and its first query.
 */
final class TextSurvey {
  /** DuckDB refuses lines over 2 MB, and any such line covers a whole block. */
  private static final int BLOCK_BYTES = 512 << 10;

  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long LOW_BITS = ~HIGH_BITS;
  private static final long BYTE_ORDER_MARK = 0xBFBBEF;

  private final long[] words = new long[BLOCK_BYTES / Long.BYTES];
  private long bytes;
  private long lineFeeds;
  private long returns;
  private long pairs;
  private boolean irregular;
  private boolean endsInBreak = true;
  // Masks, with a byte's high bit set where it matches, of the word before the next.
  private long lastFeeds = HIGH_BITS;
  private long lastReturns;
  private int owedBytes;
  private int codePoint;
  private int leastCodePoint;

  private TextSurvey() {}

  static TextSurvey of(
      ReadableByteChannel in, @Nullable WritableByteChannel copy, Executor executor)
      throws IOException {
    TextSurvey survey = new TextSurvey();
    ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
    if (!transfer(in, block, copy)) {
      survey.add(block);
      return survey;
    }
    // In a longer file, one block is looked at while the next is read and written.
    ExecutorService looker = Executors.newSingleThreadExecutor();
    try {
      ByteBuffer[] blocks = {
        ByteBuffer.allocateDirect(BLOCK_BYTES), ByteBuffer.allocateDirect(BLOCK_BYTES)
      };
      CompletableFuture<?> looking = CompletableFuture.runAsync(() -> survey.add(block), looker);
      boolean more = true;
      for (int turn = 0; more; turn ^= 1) {
        executor.checkpoint();
        ByteBuffer next = blocks[turn];
        more = transfer(in, next, copy);
        looking.join();
        looking = CompletableFuture.runAsync(() -> survey.add(next), looker);
      }
      looking.join();
      return survey;
    } finally {
      looker.shutdown();
    }
  }

  /** Reads a block and copies it, and tells whether it was a full one. */
  private static boolean transfer(
      ReadableByteChannel in, ByteBuffer block, @Nullable WritableByteChannel copy)
      throws IOException {
    boolean more = true;
    block.clear();
    while (more && block.hasRemaining()) {
      more = in.read(block) >= 0;
    }
    block.flip();
    while (copy != null && block.hasRemaining()) {
      copy.write(block);
    }
    return more;
  }

  LineEnds lineEnds() {
    if (irregular || owedBytes > 0) {
      return LineEnds.IRREGULAR;
    } else if (returns == 0) {
      return LineEnds.LF;
    }
    return returns == pairs && lineFeeds == pairs ? LineEnds.CRLF : LineEnds.IRREGULAR;
  }

  long lines() {
    return lineFeeds + returns - pairs + (endsInBreak ? 0 : 1);
  }

  /** Takes the bytes before the limit. Only the last block may be short. */
  private void add(ByteBuffer block) {
    int length = block.limit();
    if (length == 0) {
      return;
    }
    endsInBreak = block.get(length - 1) == '\n' || block.get(length - 1) == '\r';
    block.clear().position(length);
    while (block.position() % Long.BYTES != 0) {
      block.put((byte) ' ');
    }
    int count = block.position() / Long.BYTES;
    block.flip().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words, 0, count);
    if (bytes == 0 && (words[0] & 0xFFFFFF) == BYTE_ORDER_MARK) {
      // Both readers drop the mark, which may leave a blank first line.
      irregular |= length == 3 || block.get(3) == '\n' || block.get(3) == '\r';
    }
    bytes += length;
    long before = lineFeeds;
    scan(count);
    irregular |= length == BLOCK_BYTES && lineFeeds == before;
  }

  private void scan(int count) {
    long feedsBefore = lastFeeds;
    long returnsBefore = lastReturns;
    long feedCount = 0;
    long blank = 0;
    for (int i = 0; i < count; i++) {
      long word = words[i];
      long feeds = matches(word, '\n');
      long carriages = matches(word, '\r');
      blank |= (feeds | carriages) & (feeds << 8 | feedsBefore >>> 56);
      feedCount += sum(feeds);
      if ((carriages | returnsBefore) != 0) {
        returns += sum(carriages);
        pairs += sum(feeds & (carriages << 8 | returnsBefore >>> 56));
      }
      if ((word & HIGH_BITS) != 0 || owedBytes > 0) {
        checkUtf8(word);
      }
      feedsBefore = feeds;
      returnsBefore = carriages;
    }
    lastFeeds = feedsBefore;
    lastReturns = returnsBefore;
    lineFeeds += feedCount;
    irregular |= blank != 0;
  }

  private static long matches(long word, char wanted) {
    long difference = word ^ (ONES * wanted);
    return ~((difference & LOW_BITS) + LOW_BITS | difference | LOW_BITS);
  }

  private static long sum(long mask) {
    return ((mask >>> 7) * ONES) >>> 56;
  }

  private void checkUtf8(long word) {
    for (int shift = 0; shift < Long.SIZE; shift += 8) {
      int next = (int) (word >>> shift) & 0xFF;
      if (owedBytes > 0) {
        irregular |= (next & 0xC0) != 0x80;
        codePoint = codePoint << 6 | (next & 0x3F);
        if (--owedBytes == 0) {
          irregular |=
              codePoint < leastCodePoint
                  || codePoint > Character.MAX_CODE_POINT
                  || (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE);
        }
      } else if (next >= 0x80) {
        irregular |= next < 0xC0 || next >= 0xF8;
        owedBytes = next >= 0xF0 ? 3 : next >= 0xE0 ? 2 : 1;
        leastCodePoint = next >= 0xF0 ? 0x10000 : next >= 0xE0 ? 0x800 : 0x80;
        codePoint = next & (0x3F >> owedBytes);
      }
    }
  }
}
