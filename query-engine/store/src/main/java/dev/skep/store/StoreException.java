package dev.skep.store;

import org.jspecify.annotations.Nullable;

/** The store cannot be used. The message is for the user, and holds no password. */
public class StoreException extends RuntimeException {
  public StoreException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
