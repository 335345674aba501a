package dev.skep.formats.io;

import java.io.IOException;

/**
 * A file is no longer the version that was listed, so its bytes must not join those read before.
 */
public final class FileChangedException extends IOException {
  private static final long serialVersionUID = 1;

  public FileChangedException(String location) {
    super(location + " was changed or removed while it was being read. Run the statement again.");
  }
}
