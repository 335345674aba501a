package dev.skep.duckdb;

import java.io.IOException;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parts of one of DuckDB's error messages.
 *
 * @param type the words before "Error:", such as {@code Out of Memory}; empty if there are none
 * @param detail the rest, without the quoted SQL and the stack trace
 */
public record DuckDbError(String type, String detail) {
  /** The driver puts this before an error that came while the query was running. */
  private static final String PENDING = "closed pending query result\nError: ";

  private static final Pattern MESSAGE =
      Pattern.compile("(?s)([A-Za-z ]+?) Error: (.*?)(?:\\n\\n(?:LINE \\d+:|Stack Trace).*)?");
  private static final Pattern MEMORY_USED =
      Pattern.compile(
          "Out of Memory Error: [a-z ]*(?:allocate|pin) [^(]*\\((\\d+\\.?\\d*) ([KMGT])iB/");

  public static DuckDbError of(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    int pending = message.indexOf(PENDING);
    if (pending >= 0) {
      message = message.substring(pending + PENDING.length());
    }
    Matcher parts = MESSAGE.matcher(message);
    return parts.matches()
        ? new DuckDbError(parts.group(1), parts.group(2).strip())
        : new DuckDbError("", message.strip());
  }

  /** The error in Skep's words. Users see only this, and the original under {@code --debug}. */
  public String reason() {
    return ErrorWording.of(this);
  }

  public static IOException asIoException(Throwable failure) {
    return new IOException(of(failure).reason(), failure);
  }

  /** Whether a failure, or any of its causes, is DuckDB running out of memory. */
  public static boolean isOutOfMemory(Throwable failure) {
    Throwable cause = failure.getCause();
    return of(failure).type().equals("Out of Memory") || (cause != null && isOutOfMemory(cause));
  }

  /** Whether the instance refuses all further queries. */
  static boolean isFatal(Throwable failure) {
    return String.valueOf(failure.getMessage()).matches("(?s).*(FATAL|INTERNAL) Error.*");
  }

  /** The bytes that DuckDB held when it ran out of memory. */
  static OptionalLong memoryHeld(Throwable failure) {
    Matcher used = MEMORY_USED.matcher(String.valueOf(failure.getMessage()));
    if (!used.find()) {
      return OptionalLong.empty();
    }
    long unit = 1L << (10 * (1 + "KMGT".indexOf(used.group(2))));
    return OptionalLong.of((long) (Double.parseDouble(used.group(1)) * unit));
  }
}
