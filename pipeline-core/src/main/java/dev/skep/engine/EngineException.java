package dev.skep.engine;

import org.jspecify.annotations.Nullable;

/**
 * A statement failed while it ran. The message is for the user, with the position, the cause and
 * what to do.
 */
public final class EngineException extends RuntimeException {
  /** Why it failed, which decides whether a retry can help. */
  public enum Kind {
    /** The data is at fault, as with an overflow or a failed assertion. */
    DATA,
    /** The machine is at fault: memory, disk or network. */
    PLATFORM,
    STALLED,
    CANCELLED
  }

  private final Kind kind;
  private final boolean tooLarge;

  public EngineException(Kind kind, String message, @Nullable Throwable cause) {
    this(kind, false, message, cause);
  }

  private EngineException(Kind kind, boolean tooLarge, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
    this.tooLarge = tooLarge;
  }

  /** The work needs more than this machine has, or may use. */
  public static EngineException tooLarge(String message, @Nullable Throwable cause) {
    return new EngineException(Kind.PLATFORM, true, message, cause);
  }

  public boolean isTooLarge() {
    return tooLarge;
  }

  public Kind kind() {
    return kind;
  }
}
