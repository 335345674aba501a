package dev.skep.hadoop;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;

/** Local files for ORC, without checksum files, site files or a child process for each chmod. */
final class PlainLocalFileSystem extends RawLocalFileSystem {
  PlainLocalFileSystem() {
    Configuration configuration = new Configuration(/* loadDefaults= */ false);
    configuration.setClassLoader(getClass().getClassLoader());
    configuration.setInt("io.file.buffer.size", 64 << 10);
    setConf(configuration);
    statistics = new Statistics("file");
  }

  /** Converts through a URI, because Hadoop reads a colon in a file name as the end of a scheme. */
  static Path path(java.nio.file.Path file) {
    URI uri = file.toAbsolutePath().toUri();
    return new Path(uri);
  }

  Reader openOrc(java.nio.file.Path file) throws IOException {
    return OrcFile.createReader(
        path(file),
        OrcFile.readerOptions(getConf())
            .filesystem(this)
            .useUTCTimestamp(true)
            .convertToProlepticGregorian(true));
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
