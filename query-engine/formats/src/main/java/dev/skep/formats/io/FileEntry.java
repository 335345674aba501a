package dev.skep.formats.io;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * A file or folder, as it was when it was found.
 *
 * @param modified empty where the server does not tell, and for a broken symbolic link
 * @param etag an object store's tag for the content
 * @param fileKey what a file keeps under any name: on a local disk, all its hard links share it
 */
public record FileEntry(
    String location,
    boolean folder,
    long bytes,
    Optional<Instant> modified,
    Optional<String> etag,
    Optional<Object> fileKey) {

  public FileEntry(String location, boolean folder, long bytes, Optional<Instant> modified) {
    this(location, folder, bytes, modified, Optional.empty(), Optional.empty());
  }

  public FileEntry(String location, boolean folder, long bytes) {
    this(location, folder, bytes, Optional.empty());
  }

  public String name() {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /** Zero if the time is unknown. */
  public long modifiedMillis() {
    return modified.map(Instant::toEpochMilli).orElse(0L);
  }

  /** Changes when the file is written. S3 keeps times only to the second, so an etag is better. */
  public String version() {
    return bytes + "@" + etag.orElseGet(() -> modified.map(Instant::toString).orElse(""));
  }

  /** A listing may give a finer time than S3's headers do, which hold whole seconds. */
  boolean isSameVersionAs(FileEntry found) {
    boolean sameTime =
        modified.equals(found.modified)
            || modified.map(time -> time.truncatedTo(ChronoUnit.SECONDS)).equals(found.modified);
    return bytes == found.bytes
        && fileKey.equals(found.fileKey)
        && (etag.filter(tag -> !tag.isEmpty()).isPresent() ? etag.equals(found.etag) : sameTime);
  }
}
