package dev.skep.formats;

/**
 * A file cannot be read, or written, as asked. Trying again would not help. The message is for the
 * user: place, cause and mend.
 */
public final class FormatException extends RuntimeException {
  public FormatException(String source, String reason) {
    super(source + ": " + reason);
  }

  public FormatException(String source, long line, String reason) {
    this(source + ", line " + line, reason);
  }

  public FormatException(String source, String reason, Throwable cause) {
    super(source + ": " + reason, cause);
  }
}
