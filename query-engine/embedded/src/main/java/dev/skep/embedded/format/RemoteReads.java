package dev.skep.embedded.format;

import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.staging.UniqueIds;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.formats.remote.ReadAhead;
import dev.skep.formats.remote.RemoteFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** One statement's reads of files on HDFS and S3. They stop when the statement ends. */
public final class RemoteReads implements RemoteFile.Observer {
  /** How far copies may get ahead of the query. They take disk, not memory. */
  private static final long AHEAD_BYTES = 256 << 20;

  private final Executor executor;
  private final Function<String, Path> newPath;
  private volatile boolean ended;
  private volatile @Nullable IOException failure;

  /**
   * {@code newPath} gives an unused path with an extension, which is deleted with the statement.
   */
  RemoteReads(Executor executor, Function<String, Path> newPath) {
    this.executor = executor;
    this.newPath = newPath;
  }

  /** Empty for a local file. */
  public Optional<RemoteFile> open(DataFile file) {
    return file.fetcher().remote().map(remote -> remote.observedBy(this));
  }

  /** It is created here, so that a transfer that outlasts the statement cannot leave it behind. */
  public Path newCopy(DataFile file) throws IOException {
    return Files.createFile(newPath.apply(UniqueIds.extension(file.location())));
  }

  /** The same files, of which the remote ones are copied whole while the query reads the first. */
  public List<ScannedFile> copiedAhead(List<ScannedFile> files) throws IOException {
    List<ReadAhead.Item<Path>> copies = new ArrayList<>();
    ReadAhead<Path> ahead = new ReadAhead<>(copies, AHEAD_BYTES, unusedCopy -> {});
    List<ScannedFile> scanned = new ArrayList<>();
    for (ScannedFile each : files) {
      RemoteFile remote = open(each.file()).orElse(null);
      if (remote == null) {
        scanned.add(each);
        continue;
      }
      Path copy = newCopy(each.file());
      int index = copies.size();
      copies.add(
          new ReadAhead.Item<>(
              remote.size(),
              () -> {
                remote.copyTo(copy);
                return copy;
              }));
      scanned.add(each.at(() -> Uncheck.get(() -> ahead.get(index))));
    }
    return scanned;
  }

  @Override
  public void checkpoint() throws InterruptedIOException {
    if (ended || !executor.proceed()) {
      throw new InterruptedIOException("The query was stopped.");
    }
  }

  @Override
  public void failed(IOException cause) {
    failure = cause;
  }

  Optional<IOException> failure() {
    return Optional.ofNullable(failure);
  }

  void end() {
    ended = true;
  }
}
