package dev.skep.embedded.warehouse;

import dev.skep.engine.EngineException;
import dev.skep.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.function.Supplier;

/** Turns failures of the disk and the store into {@link EngineException}s. */
public final class StorageFailures {
  private StorageFailures() {}

  /** {@code prefix} starts the message. */
  public static <T> T reported(String prefix, Supplier<T> work) {
    try {
      return work.get();
    } catch (UncheckedIOException | StoreException e) {
      throw new EngineException(EngineException.Kind.PLATFORM, prefix + reason(e), e);
    }
  }

  /** A warning for the user that ends with the cause of a failure. */
  public static String warning(String prefix, RuntimeException failure) {
    return "warning: " + prefix + reason(failure);
  }

  /** The cause of a failure, as a sentence. */
  public static String reason(RuntimeException failure) {
    String reason = String.valueOf(failure.getMessage());
    if (failure instanceof UncheckedIOException
        && failure.getCause() instanceof IOException cause) {
      // The messages of these exceptions name only the file.
      String detail = "";
      if (cause instanceof NoSuchFileException) {
        detail = ": No such file or folder";
      } else if (cause instanceof AccessDeniedException) {
        detail = ": Permission denied";
      } else if (cause instanceof FileAlreadyExistsException) {
        detail = ": A file is in the way";
      }
      reason = (cause.getMessage() == null ? cause.toString() : cause.getMessage()) + detail;
    }
    return reason.endsWith(".") ? reason : reason + ".";
  }
}
