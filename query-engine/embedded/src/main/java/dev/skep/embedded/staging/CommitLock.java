package dev.skep.embedded.staging;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The commit lock: only one thread of one process at a time may change a warehouse's catalog and
 * folders. Take it before starting a store transaction, never inside one. The operating system
 * releases it if its holder crashes.
 */
public final class CommitLock {
  /** A lock on a file belongs to the whole process, so its threads queue here first. */
  private static final Map<Path, ReentrantLock> THREADS = new ConcurrentHashMap<>();

  private final Path folder;
  private final boolean readOnly;
  private volatile @Nullable Path realFile;

  public CommitLock(Path folder) {
    this(folder, false);
  }

  /**
   * @param readOnly whether it only keeps writers out, and creates nothing
   */
  public CommitLock(Path folder, boolean readOnly) {
    this.folder = folder;
    this.readOnly = readOnly;
  }

  public <T> T holding(Supplier<T> work) {
    if (readOnly && !Files.exists(folder.resolve("commit.lock"))) {
      return work.get();
    }
    try {
      Path file = realFile;
      if (file == null || !Files.isDirectory(folder)) {
        file = Files.createDirectories(folder).toRealPath().resolve("commit.lock");
        realFile = file;
      }
      ReentrantLock threads = THREADS.computeIfAbsent(file, unused -> new ReentrantLock(true));
      if (threads.isHeldByCurrentThread()) {
        return work.get();
      }
      threads.lock();
      try (FileChannel channel =
          readOnly ? FileChannel.open(file) : FileChannel.open(file, CREATE, WRITE)) {
        channel.lock(0, Long.MAX_VALUE, /* shared= */ readOnly);
        return work.get();
      } finally {
        threads.unlock();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void run(Runnable work) {
    holding(
        () -> {
          work.run();
          return true;
        });
  }
}
