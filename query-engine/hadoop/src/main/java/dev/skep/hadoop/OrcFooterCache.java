package dev.skep.hadoop;

import dev.skep.formats.remote.RemoteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;

/**
 * The footers that this process has read. A footer is used again only while the file has the same
 * inode, size and change time, which no program can set back.
 */
final class OrcFooterCache {
  /** Some file systems count time in steps this long, within which a change would not show. */
  private static final Duration TIME_STEP = Duration.ofSeconds(2);

  private static final int FILE_BYTES = 1200;
  private static final int STRIPE_BYTES = 100;
  private static final int TYPE_BYTES = 400;
  private static final int REFERENCE_BYTES = 4;

  private record Version(Object inode, long size, FileTime changed) {}

  private record Entry(Version version, OrcFooter footer) {}

  private record Schema(List<OrcProto.Type> types, TypeDescription description) {}

  private final PlainLocalFileSystem disk;
  private final Clock clock;
  private final long maxBytes;
  private final Map<Path, Entry> entries = new ConcurrentHashMap<>();
  private final Map<List<OrcProto.Type>, Schema> schemas = new HashMap<>();
  private long bytes;

  /** {@code maxBytes} limits its estimated heap. When that is reached, it starts again empty. */
  OrcFooterCache(PlainLocalFileSystem disk, Clock clock, long maxBytes) {
    this.disk = disk;
    this.clock = clock;
    this.maxBytes = maxBytes;
  }

  OrcFooter of(Path file) throws IOException {
    try {
      Version version = version(file);
      Entry known = entries.get(file);
      if (known != null && known.version.equals(version)) {
        return known.footer;
      }
      boolean settled = version.changed.toInstant().plus(TIME_STEP).isBefore(clock.instant());
      try (Reader reader = disk.openOrc(file)) {
        OrcFooter footer = compact(file, reader);
        if (settled) {
          entries.put(file, new Entry(version, footer));
        }
        return footer;
      }
    } catch (IOException | RuntimeException e) {
      throw new IOException(file + " is not an ORC file, or is damaged", e);
    }
  }

  /** It is not kept here, since the file's own cache has its bytes. */
  OrcFooter of(Path name, RemoteFile remote) throws IOException {
    try (Reader reader = disk.serving(remote).openOrc(name)) {
      OrcFooter footer = compact(name, reader);
      return new OrcFooter(name, footer.tail(), footer.schema(), Optional.of(remote));
    } catch (IOException | RuntimeException e) {
      throw new IOException(remote.version().location() + " is not an ORC file, or is damaged", e);
    }
  }

  private static Version version(Path file) throws IOException {
    Map<String, Object> stat = Files.readAttributes(file, "unix:fileKey,size,ctime");
    return new Version(
        Objects.requireNonNull(stat.get("fileKey")),
        (Long) Objects.requireNonNull(stat.get("size")),
        (FileTime) Objects.requireNonNull(stat.get("ctime")));
  }

  private OrcFooter compact(Path file, Reader reader) {
    OrcProto.FileTail tail = reader.getFileTail();
    Schema schema = makeRoom(tail.getFooter(), reader.getSchema());
    OrcProto.Footer.Builder footer =
        tail.getFooter().toBuilder()
            .clearStatistics()
            .clearMetadata()
            .clearTypes()
            .addAllTypes(schema.types)
            .setCalendar(
                reader.writerUsedProlepticGregorian()
                    ? OrcProto.CalendarKind.PROLEPTIC_GREGORIAN
                    : OrcProto.CalendarKind.JULIAN_GREGORIAN);
    return new OrcFooter(file, tail.toBuilder().setFooter(footer).build(), schema.description);
  }

  /** Counts a footer's bytes, and returns the one copy of its schema. */
  private synchronized Schema makeRoom(OrcProto.Footer footer, TypeDescription description) {
    if (bytes > maxBytes) {
      entries.clear();
      schemas.clear();
      bytes = 0;
    }
    List<OrcProto.Type> types = footer.getTypesList();
    bytes += FILE_BYTES + (long) STRIPE_BYTES * footer.getStripesCount();
    bytes += (long) REFERENCE_BYTES * types.size();
    return schemas.computeIfAbsent(
        types,
        key -> {
          // A description numbers its types on first use, which two threads must not do at once.
          bytes += (long) TYPE_BYTES * (description.getMaximumId() + 1);
          return new Schema(types, description);
        });
  }
}
