package dev.skep.store;

import org.jspecify.annotations.Nullable;

/** A commit was sent and its answer was lost: it may or may not have taken effect. */
public final class OutcomeUnknownException extends StoreException {
  public OutcomeUnknownException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
