package dev.skep.tasks.source;

import java.time.Instant;
import java.util.Optional;

/**
 * A file at one moment.
 *
 * @param version changes when the file is written
 * @param modified when it was last written, if its server tells
 */
public record FileState(
    String path, long bytes, String version, Optional<Instant> modified, Kind kind) {
  /** What its name says about a file. */
  public enum Kind {
    DATA,
    /** Data that is still being written, such as {@code a.csv.part}. */
    UNFINISHED,
    /** Hidden, a backup or a checksum. */
    OTHER
  }

  public boolean data() {
    return kind == Kind.DATA;
  }
}
