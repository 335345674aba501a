package dev.skep.formats.hadoop;

import dev.skep.formats.Extension;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Files on {@code hdfs://}, {@code s3a://} and Hadoop's other file systems. A location is spelled
 * as Hadoop spells it, without percent-encoding: {@code hdfs://host:8020/t/k=a b}. A file system
 * that cannot be reached throws; it never looks empty.
 */
public interface HadoopFiles {
  Pattern SCHEMES = Pattern.compile("(?i)(hdfs|viewfs|s?webhdfs|s3a):/.*");

  /** The extension's entry point. */
  interface Provider {
    HadoopFiles open(Map<String, String> settings);
  }

  /** A file or folder, by its full location. */
  record Entry(String location, boolean folder, long bytes, Instant modified) {
    public String name() {
      return location.substring(location.lastIndexOf('/') + 1);
    }
  }

  /** Writes a file's bytes, and leaves the stream open. */
  @FunctionalInterface
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Whether a location is on one of these file systems. Loads nothing. */
  static boolean handles(String location) {
    return location.contains(":/") && SCHEMES.matcher(location).matches();
  }

  /**
   * Loads the extension. {@code settings} are Hadoop's, such as {@code fs.s3a.endpoint}, laid over
   * the site files in {@code HADOOP_CONF_DIR}.
   */
  static HadoopFiles load(Map<String, String> settings) {
    return Extension.load("skep-hadoop", Provider.class).open(settings);
  }

  /** One of Hadoop's settings, whether it was given or stands in the site files. */
  default Optional<String> setting(String name) {
    return Optional.empty();
  }

  Optional<Entry> find(String location) throws IOException;

  /** A folder's children by name, or the file itself; empty if it does not exist. */
  List<Entry> list(String location) throws IOException;

  /** What a pattern with {@code * ? [] {}} matches, by location. */
  List<Entry> glob(String pattern) throws IOException;

  InputStream open(String location) throws IOException;

  /** Creates a file and its folders. Fails if the file exists. */
  OutputStream create(String location) throws IOException;

  /**
   * On an object store, creates or replaces a file in one step: if {@code content} throws, or the
   * transfer fails, the old file stays. Elsewhere it does nothing and returns false.
   */
  default boolean putWhole(String location, Content content) throws IOException {
    return false;
  }

  void createFolders(String location) throws IOException;

  /**
   * Renames a file or folder, atomically on HDFS. With {@code replace} an existing file gives way,
   * on S3 only once the new one is whole; without it an existing target is an error.
   */
  void rename(String from, String to, boolean replace) throws IOException;

  /** Deletes a file or a folder, which must be empty unless {@code recursive}. Missing is fine. */
  void delete(String location, boolean recursive) throws IOException;
}
