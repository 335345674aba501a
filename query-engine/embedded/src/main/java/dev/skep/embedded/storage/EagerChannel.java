package dev.skep.embedded.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * A new file that goes to the disk while it is written, which leaves its commit little to wait for.
 */
final class EagerChannel implements WritableByteChannel {
  private static final long STEP_BYTES = 8 << 20;

  private final FileChannel file;
  private CompletableFuture<?> syncing = CompletableFuture.completedFuture(null);
  private long unsynced;

  EagerChannel(Path path) throws IOException {
    file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  @Override
  public int write(ByteBuffer bytes) throws IOException {
    int written = file.write(bytes);
    unsynced += written;
    if (unsynced >= STEP_BYTES && syncing.isDone()) {
      awaitSync();
      unsynced = 0;
      syncing = CompletableFuture.runAsync(this::sync);
    }
    return written;
  }

  private void sync() {
    try {
      file.force(false);
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  /** The system reports a failed write to one sync only, so the commit's own would not see it. */
  private void awaitSync() throws IOException {
    try {
      syncing.join();
    } catch (CompletionException e) {
      throw new IOException(String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  public boolean isOpen() {
    return file.isOpen();
  }

  @Override
  public void close() throws IOException {
    try (file) {
      awaitSync();
    }
  }
}
