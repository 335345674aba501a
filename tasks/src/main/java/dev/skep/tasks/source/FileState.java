package dev.skep.tasks.source;

import java.time.Instant;
import java.util.Optional;

/**
 * A file at one moment.
 *
 * @param version changes when the file is written
 * @param modified when it was last written, if its server tells
 * @param data false for one that is passed over as unfinished or a backup, such as {@code a.part}
 */
public record FileState(
    String path, long bytes, String version, Optional<Instant> modified, boolean data) {}
