package dev.skep.formats.parquet;

import java.io.IOException;
import java.util.Objects;

/** A fault in a file's content, which no retry would mend. The message does not name the file. */
public final class UnreadableParquet extends IOException {
  private static final long serialVersionUID = 1;
  private static final String DAMAGED =
      "This is not a Parquet file, or it is damaged or cut short.";

  UnreadableParquet() {
    super(DAMAGED);
  }

  UnreadableParquet(Exception cause) {
    super(DAMAGED, cause);
  }

  UnreadableParquet(String message) {
    super(message);
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }
}
