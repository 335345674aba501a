package dev.skep.embedded.storage;

import static java.util.stream.Collectors.joining;

import dev.skep.embedded.session.Settings;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import io.airlift.compress.bzip2.BZip2HadoopStreams;
import io.airlift.compress.deflate.JdkDeflateHadoopStreams;
import io.airlift.compress.gzip.JdkGzipHadoopStreams;
import io.airlift.compress.hadoop.HadoopStreams;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.lzo.LzoHadoopStreams;
import io.airlift.compress.lzo.LzopHadoopStreams;
import io.airlift.compress.snappy.SnappyHadoopStreams;
import io.airlift.compress.zstd.ZstdHadoopStreams;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Hadoop's compression of text files, which a file's extension declares. */
enum Codec {
  DEFLATE(".deflate", "DefaultCodec", "DeflateCodec"),
  GZIP(".gz", "GzipCodec"),
  BZIP2(".bz2", "BZip2Codec"),
  SNAPPY(".snappy", "SnappyCodec"),
  LZ4(".lz4", "Lz4Codec"),
  ZSTD(".zst", "ZStandardCodec"),
  LZO(".lzo_deflate", "LzoCodec"),
  LZOP(".lzo", "LzopCodec");

  private final String extension;
  private final String className;
  private final String otherClassName;

  Codec(String extension, String className) {
    this(extension, className, className);
  }

  Codec(String extension, String className, String otherClassName) {
    this.extension = extension;
    this.className = className;
    this.otherClassName = otherClassName;
  }

  static Optional<Codec> ofFile(String name) {
    return Arrays.stream(values()).filter(codec -> name.endsWith(codec.extension)).findFirst();
  }

  /** By the name of Hadoop's class, with or without its package and the word Codec. */
  static Codec named(String name, Position position) {
    String simple = name.substring(name.lastIndexOf('.') + 1).strip();
    for (Codec codec : values()) {
      for (String known : List.of(codec.className, codec.otherClassName)) {
        if (known.equalsIgnoreCase(simple) || known.equalsIgnoreCase(simple + "Codec")) {
          return codec;
        }
      }
    }
    throw new HiveQlException(
        Code.UNSUPPORTED,
        position,
        "The codec %s is not supported. Set %s to one of %s."
            .formatted(
                name,
                Settings.OUTPUT_CODEC,
                Arrays.stream(values()).map(codec -> codec.className).collect(joining(", "))));
  }

  String extension() {
    return extension;
  }

  InputStream read(Path file) throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(file), 64 << 10);
    try {
      return streams().createInputStream(in);
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  OutputStream write(Path file) throws IOException {
    return streams().createOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
  }

  private HadoopStreams streams() {
    return switch (this) {
      case DEFLATE -> new JdkDeflateHadoopStreams();
      case GZIP -> new JdkGzipHadoopStreams();
      case BZIP2 -> new BZip2HadoopStreams();
      case SNAPPY -> new SnappyHadoopStreams();
      case LZ4 -> new Lz4HadoopStreams();
      case ZSTD -> new ZstdHadoopStreams();
      case LZO -> new LzoHadoopStreams();
      case LZOP -> new LzopHadoopStreams();
    };
  }
}
