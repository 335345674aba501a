package dev.skep.hadoop;

import dev.skep.formats.remote.ByteRange;
import dev.skep.formats.remote.RemoteFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.hive.common.io.DiskRange;
import org.apache.orc.CompressionCodec;
import org.apache.orc.DataReader;
import org.apache.orc.OrcProto;
import org.apache.orc.StripeInformation;
import org.apache.orc.impl.BufferChunk;
import org.apache.orc.impl.BufferChunkList;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
import org.jspecify.annotations.Nullable;

/**
 * Gives ORC the bytes of one stripe of a file. ORC's own source parses the stripe's footer twice,
 * and hands each stream's read to another thread.
 */
final class OrcStripeSource implements DataReader {
  /** Reading through a gap this long costs less than another system call. */
  private static final int MAX_GAP = 4 << 10;

  /** The JDK copies each read through native memory of its size. */
  private static final int MAX_READ = 64 << 10;

  private final FSInputStream file;
  private final @Nullable RemoteFile remote;
  private final InStream.StreamOptions compression;
  private OrcProto.@Nullable StripeFooter stripeFooter;

  OrcStripeSource(OrcFooter footer) throws IOException {
    this.remote = footer.remote().orElse(null);
    this.file =
        remote == null ? new LocalFileInput(footer.file().toFile()) : new RemoteFileInput(remote);
    this.compression = footer.compression();
  }

  @Override
  public OrcProto.StripeFooter readStripeFooter(StripeInformation stripe) throws IOException {
    if (stripeFooter == null) {
      int length = Math.toIntExact(stripe.getFooterLength());
      byte[] bytes = read(stripe.getOffset() + stripe.getLength() - length, length);
      BufferChunk chunk = new BufferChunk(ByteBuffer.wrap(bytes), 0);
      stripeFooter =
          OrcProto.StripeFooter.parseFrom(
              InStream.create("footer", chunk, 0, length, compression).readAllBytes());
    }
    return stripeFooter;
  }

  @Override
  public BufferChunkList readFileData(BufferChunkList ranges, boolean direct) throws IOException {
    if (remote != null) {
      fetch(remote, ranges);
      return ranges;
    }
    List<BufferChunk> near = new ArrayList<>();
    long end = 0;
    for (BufferChunk range = ranges.get(); range != null; range = (BufferChunk) range.next) {
      near.add(range);
      long start = near.get(0).getOffset();
      end = Math.max(end, range.getEnd());
      if (range.next == null || !isNear(range.next, start, end)) {
        byte[] bytes = read(start, (int) (end - start));
        for (BufferChunk each : near) {
          each.setChunk(ByteBuffer.wrap(bytes, (int) (each.getOffset() - start), each.getLength()));
        }
        near.clear();
        end = 0;
      }
    }
    return ranges;
  }

  /** Asks for all ranges at once, so that they come in parallel. */
  private static void fetch(RemoteFile from, BufferChunkList ranges) throws IOException {
    List<BufferChunk> chunks = new ArrayList<>();
    for (BufferChunk range = ranges.get(); range != null; range = (BufferChunk) range.next) {
      chunks.add(range);
    }
    List<byte[]> bytes =
        from.read(
            chunks.stream()
                .map(each -> new ByteRange(each.getOffset(), each.getLength()))
                .toList());
    for (int i = 0; i < chunks.size(); i++) {
      chunks.get(i).setChunk(ByteBuffer.wrap(bytes.get(i)));
    }
  }

  private static boolean isNear(DiskRange range, long start, long end) {
    return range.getOffset() >= start
        && range.getOffset() <= end + MAX_GAP
        && range.getEnd() <= start + MAX_READ;
  }

  private byte[] read(long position, int length) throws IOException {
    if (remote != null) {
      return remote.read(position, length);
    }
    byte[] bytes = new byte[length];
    file.seek(position);
    for (int done = 0; done < length; ) {
      int count = file.read(bytes, done, Math.min(MAX_READ, length - done));
      if (count < 0) {
        throw new IOException("It ends within a stripe");
      }
      done += count;
    }
    return bytes;
  }

  @Override
  public InStream.StreamOptions getCompressionOptions() {
    return compression;
  }

  @Override
  public void open() {}

  @Override
  public boolean isTrackingDiskRanges() {
    return false;
  }

  @Deprecated
  @Override
  public void releaseBuffer(ByteBuffer buffer) {}

  @Override
  public void releaseAllBuffers() {}

  /** ORC copies the source for each record reader, and this one serves only one. */
  @Override
  public DataReader clone() {
    return this;
  }

  @Override
  public void close() throws IOException {
    CompressionCodec codec = compression.getCodec();
    if (codec != null) {
      compression.withCodec(null);
      OrcCodecPool.returnCodec(codec.getKind(), codec);
    }
    file.close();
  }
}
