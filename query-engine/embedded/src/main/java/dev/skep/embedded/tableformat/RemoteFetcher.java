package dev.skep.embedded.tableformat;

import dev.skep.formats.remote.RemoteFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Reads a file on HDFS or S3. A copy of all of it is made only if that is asked for, and once. */
public final class RemoteFetcher implements DataFile.Fetcher {
  private final Supplier<RemoteFile> file;
  private final Supplier<Path> newPath;
  private @Nullable Path copy;

  public RemoteFetcher(Supplier<RemoteFile> file, Supplier<Path> newPath) {
    this.file = file;
    this.newPath = newPath;
  }

  @Override
  public Path fetch(DataFile unused) {
    if (copy == null) {
      Path path = newPath.get();
      Uncheck.run(() -> file.get().copyTo(Files.createFile(path)));
      copy = path;
    }
    return copy;
  }

  @Override
  public Optional<RemoteFile> remote() {
    return Optional.of(file.get());
  }
}
