package dev.skep.hadoop;

import com.fulcrumgenomics.jlibdeflate.LibdeflateCompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.orc.CompressionCodec;
import org.apache.orc.CompressionKind;
import org.apache.orc.impl.OrcCodecPool;
import org.jspecify.annotations.Nullable;

/** ORC's ZLIB by libdeflate, which gives the same format in under half of zlib's time. */
final class Libdeflate implements CompressionCodec {
  private static final boolean LOADED = load();

  /** It packs about as well as the two quick levels that ORC asks of zlib. */
  private static final int FASTEST = 1;

  /** As many as ORC's pool holds. */
  private static final int POOLED = 32;

  /** ORC changes a copy in place for each kind of stream. */
  private static final class Effort implements Options {
    int level = LibdeflateCompressor.DEFAULT_LEVEL;

    @Override
    public Effort copy() {
      Effort copy = new Effort();
      copy.level = level;
      return copy;
    }

    @Override
    public Effort setSpeed(SpeedModifier speed) {
      level = speed == SpeedModifier.DEFAULT ? LibdeflateCompressor.DEFAULT_LEVEL : FASTEST;
      return this;
    }

    @Override
    public Effort setData(DataKind kind) {
      return this;
    }
  }

  /** ORC takes a codec from its pool, and makes its own only if that is empty. */
  static void offer() {
    for (int i = OrcCodecPool.getPoolSize(CompressionKind.ZLIB); LOADED && i < POOLED; i++) {
      OrcCodecPool.returnCodec(CompressionKind.ZLIB, new Libdeflate());
    }
  }

  /** The library is unpacked into the temporary folder, where some machines run no code. */
  private static boolean load() {
    try {
      new LibdeflateDecompressor().close();
      return true;
    } catch (UnsatisfiedLinkError e) {
      return false;
    }
  }

  @Override
  public Options getDefaultOptions() {
    return new Effort();
  }

  @Override
  public boolean compress(
      ByteBuffer in, ByteBuffer out, @Nullable ByteBuffer overflow, Options options) {
    byte[] packed;
    try (var compressor = new LibdeflateCompressor(((Effort) options).level)) {
      packed =
          compressor.deflateCompress(in.array(), in.arrayOffset() + in.position(), in.remaining());
    }
    int fitting = Math.min(packed.length, out.remaining());
    if (packed.length >= in.remaining() || (fitting < packed.length && overflow == null)) {
      return false;
    }
    out.put(packed, 0, fitting);
    if (overflow != null) {
      overflow.put(packed, fitting, packed.length - fitting);
    }
    return true;
  }

  @Override
  public void decompress(ByteBuffer in, ByteBuffer out) throws IOException {
    try (var decompressor = new LibdeflateDecompressor()) {
      decompressor.deflateDecompressEx(in, out);
    } catch (LibdeflateException e) {
      throw new IOException(e.getMessage(), e);
    }
    in.position(in.limit());
    out.flip();
  }

  @Override
  public CompressionKind getKind() {
    return CompressionKind.ZLIB;
  }

  @Override
  public void reset() {}

  @Override
  public void destroy() {}

  @Override
  public void close() {}
}
