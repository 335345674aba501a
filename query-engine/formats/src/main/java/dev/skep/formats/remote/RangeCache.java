package dev.skep.formats.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.LocalFileIo;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * Keeps fetched parts of remote files on disk, up to a size, for any number of processes. Each
 * version of a file has a folder, and each part is a file whose name holds its range and checksum.
 * A part that is half written, damaged or evicted is simply missing, so readers take no lock and
 * nothing needs a sync. No failure of the cache fails a read.
 */
public record RangeCache(Path folder, long limitBytes) {
  private static final Pattern VERSION = Pattern.compile("[0-9a-f]{40}");
  private static final Pattern PART = Pattern.compile("(\\d{1,18})-(\\d{1,9})-([0-9a-f]{1,8})");

  /** What a part's folder and its last disk block may take beyond its bytes. */
  private static final int OVERHEAD_BYTES = 8192;

  /** A lock on a file belongs to the whole process, so its threads queue here first. */
  private static final Object WRITERS = new Object();

  record Part(ByteRange range, long checksum, File file) {
    Optional<byte[]> read() {
      byte[] bytes = new byte[(int) range.length()];
      try (FileInputStream in = new FileInputStream(file)) {
        if (in.readNBytes(bytes, 0, bytes.length) < bytes.length || checksumOf(bytes) != checksum) {
          return Optional.empty();
        }
      } catch (IOException evicted) {
        return Optional.empty();
      }
      boolean unused = file.setLastModified(System.currentTimeMillis());
      return Optional.of(bytes);
    }

    private long diskBytes() {
      return range.length() + OVERHEAD_BYTES;
    }
  }

  /** The parts of this version of a file, by offset. They may overlap. */
  List<Part> parts(FileEntry version) {
    List<Part> parts = partsIn(folderOf(version));
    parts.sort(Comparator.comparingLong(part -> part.range().offset()));
    return parts;
  }

  private static List<Part> partsIn(Path versionFolder) {
    List<Part> parts = new ArrayList<>();
    File[] files = versionFolder.toFile().listFiles();
    for (File file : files == null ? new File[0] : files) {
      Matcher name = PART.matcher(file.getName());
      if (name.matches()) {
        ByteRange range =
            new ByteRange(Long.parseLong(name.group(1)), Long.parseLong(name.group(2)));
        parts.add(new Part(range, Long.parseLong(name.group(3), 16), file));
      }
    }
    return parts;
  }

  void add(FileEntry version, long offset, byte[] bytes) {
    long cost = (long) bytes.length + OVERHEAD_BYTES;
    if (cost > limitBytes) {
      return;
    }
    Path versionFolder = folderOf(version);
    String name = offset + "-" + bytes.length + "-" + Long.toHexString(checksumOf(bytes));
    synchronized (WRITERS) {
      try (FileChannel total = FileChannel.open(folder.resolve("size"), CREATE, READ, WRITE)) {
        total.lock();
        ByteBuffer number = ByteBuffer.allocate(Long.BYTES);
        long used = total.read(number, 0) == Long.BYTES ? number.getLong(0) : limitBytes;
        if (used + cost > limitBytes) {
          // Freeing a fifth at once makes the walk through all parts rare.
          used = shrinkTo(Math.min(limitBytes - cost, limitBytes - limitBytes / 5));
        }
        // Counted before it is written, so that a crash can only make the total too high.
        total.write(number.clear().putLong(0, used + cost), 0);
        boolean unusedCreated = versionFolder.toFile().mkdir();
        try (FileOutputStream out = new FileOutputStream(versionFolder.resolve(name).toFile())) {
          out.write(bytes);
        }
      } catch (IOException ignored) {
        // The bytes are fetched again when they are next needed.
      }
    }
  }

  /** Deletes the parts that were used longest ago, and no other file. Returns the size left. */
  private long shrinkTo(long wanted) throws IOException {
    record Aged(Part part, long lastUse) {}
    List<Aged> all = new ArrayList<>();
    for (Path child : LocalFileIo.children(folder)) {
      if (VERSION.matcher(String.valueOf(child.getFileName())).matches()) {
        partsIn(child).forEach(part -> all.add(new Aged(part, part.file().lastModified())));
      }
    }
    all.sort(Comparator.comparingLong(Aged::lastUse));
    long used = all.stream().mapToLong(aged -> aged.part().diskBytes()).sum();
    for (int i = 0; i < all.size() && used > wanted; i++) {
      Part part = all.get(i).part();
      Files.deleteIfExists(part.file().toPath());
      boolean unusedWasEmpty = part.file().getParentFile().delete();
      used -= part.diskBytes();
    }
    return used;
  }

  private Path folderOf(FileEntry version) {
    String identity =
        String.join(
            "\n",
            version.location(),
            version.version(),
            Long.toString(version.modifiedMillis()),
            version.fileKey().map(Object::toString).orElse(""));
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(identity.getBytes(UTF_8));
      return folder.resolve(HexFormat.of().formatHex(hash, 0, 20));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256", e);
    }
  }

  private static long checksumOf(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return checksum.getValue();
  }
}
