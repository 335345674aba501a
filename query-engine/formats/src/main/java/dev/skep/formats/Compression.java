package dev.skep.formats;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** How a whole file is compressed. */
public enum Compression {
  NONE,
  GZIP,
  BZIP2,
  ZSTD;

  private static final int BUFFER = 1 << 16;

  public static Compression ofName(String fileName) {
    return switch (fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
      case "gz", "gzip" -> GZIP;
      case "bz2" -> BZIP2;
      case "zst", "zstd" -> ZSTD;
      default -> NONE;
    };
  }

  public static String withoutEnding(String fileName) {
    int dot = fileName.lastIndexOf('.');
    return dot < 0 || ofName(fileName) == NONE ? fileName : fileName.substring(0, dot);
  }

  /** By its first bytes, since a download often has no telling name. */
  public static Compression ofContent(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String start = HexFormat.of().formatHex(in.readNBytes(7));
      if (start.startsWith("1f8b")) {
        return GZIP;
      } else if (start.startsWith("425a683")
          && (start.endsWith("314159") || start.endsWith("177245"))) {
        return BZIP2;
      }
      return start.startsWith("28b52ffd") || start.startsWith("502a4d18") ? ZSTD : NONE;
    }
  }

  /** Reads every member of a concatenated file, and fails on one that is cut short. */
  public InputStream open(Path file) throws IOException {
    InputStream in = Files.newInputStream(file);
    try {
      return this == NONE ? in : Codecs.decompress(this, new BufferedInputStream(in, BUFFER));
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  public OutputStream compress(OutputStream out) throws IOException {
    return this == NONE ? out : Codecs.compress(this, out);
  }

  /** Apart, so that plain files load none of these libraries. */
  private static final class Codecs {
    static InputStream decompress(Compression kind, InputStream in) throws IOException {
      return switch (kind) {
        case NONE -> in;
        case GZIP ->
            GzipCompressorInputStream.builder()
                .setInputStream(in)
                .setDecompressConcatenated(true)
                .get();
        case BZIP2 -> new BZip2CompressorInputStream(in, true);
        case ZSTD -> new ZstdInputStream(in);
      };
    }

    static OutputStream compress(Compression kind, OutputStream out) throws IOException {
      return switch (kind) {
        case NONE -> out;
        case GZIP -> new GZIPOutputStream(out, BUFFER);
        case BZIP2 -> new BZip2CompressorOutputStream(out);
        case ZSTD -> new ZstdOutputStream(out);
      };
    }
  }
}
