package dev.skep.hadoop;

import dev.skep.formats.remote.RemoteFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.impl.OrcTail;
import org.jspecify.annotations.Nullable;

/** Local files for ORC, without checksum files, site files or a child process for each chmod. */
final class PlainLocalFileSystem extends RawLocalFileSystem {
  private final @Nullable RemoteFile remote;

  PlainLocalFileSystem() {
    remote = null;
    Configuration configuration = new Configuration(/* loadDefaults= */ false);
    configuration.setClassLoader(getClass().getClassLoader());
    configuration.setInt("io.file.buffer.size", 64 << 10);
    setConf(configuration);
    statistics = new Statistics("file");
  }

  private PlainLocalFileSystem(Configuration configuration, RemoteFile remote) {
    this.remote = remote;
    setConf(configuration);
  }

  /** A file system in which every path opens this file. */
  PlainLocalFileSystem serving(RemoteFile file) {
    return new PlainLocalFileSystem(getConf(), file);
  }

  /** Converts through a URI, because Hadoop reads a colon in a file name as the end of a scheme. */
  static Path path(java.nio.file.Path file) {
    return new Path(file.toAbsolutePath().toUri());
  }

  /**
   * ORC takes a file that notes no calendar for Julian before 1582, as Java's writer made them. The
   * C++ writer and Trino's store the days that they are given, and Arrow's and Trino's are
   * Gregorian.
   */
  Reader openOrc(java.nio.file.Path file) throws IOException {
    Reader reader = openOrc(file, getConf());
    int writer = reader.getFileTail().getFooter().getWriter();
    if (reader.writerUsedProlepticGregorian()
        || (writer != OrcFile.WriterImplementation.ORC_CPP.getId()
            && writer != OrcFile.WriterImplementation.TRINO.getId())) {
      return reader;
    }
    reader.close();
    Configuration gregorian = new Configuration(getConf());
    OrcConf.PROLEPTIC_GREGORIAN_DEFAULT.setBoolean(gregorian, true);
    return openOrc(file, gregorian);
  }

  /** A reader that has not opened the file, and does not unless it is asked for rows. */
  Reader openOrc(OrcFooter footer) throws IOException {
    OrcTail tail = new OrcTail(footer.tail(), ByteBuffer.allocate(0));
    return OrcFile.createReader(path(footer.file()), readerOptions(getConf()).orcTail(tail));
  }

  private Reader openOrc(java.nio.file.Path file, Configuration configuration) throws IOException {
    return OrcFile.createReader(
        path(file),
        readerOptions(configuration).maxLength(remote == null ? Files.size(file) : remote.size()));
  }

  private OrcFile.ReaderOptions readerOptions(Configuration configuration) {
    return OrcFile.readerOptions(configuration)
        .filesystem(this)
        .useUTCTimestamp(true)
        .convertToProlepticGregorian(true);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return new FSDataInputStream(
        remote == null ? new LocalFileInput(pathToFile(path)) : new RemoteFileInput(remote));
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
