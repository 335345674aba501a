package dev.skep.embedded.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.FileIo;
import dev.skep.formats.io.LocalFileIo;
import dev.skep.formats.io.Locations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;

/**
 * The local file system, where a commit publishes files as hard links and so copies nothing. Every
 * change that a commit makes to it passes through here.
 */
public final class Disk extends Volume {
  /** Sees each change before it is made, so that a test can fail any one of them. */
  @FunctionalInterface
  public interface Probe {
    Probe NONE = (operation, path) -> {};

    void before(String operation, Path path) throws IOException;
  }

  /** How a file in a table's folder compares with the data file that it should be a link to. */
  public enum Likeness {
    SAME_FILE,
    SAME_CONTENT,
    DIFFERENT
  }

  /** The prefix of the temporary name that a file has while it is copied. */
  public static final String PARTIAL = ".skep-";

  /** With the prefix, and at three bytes a character, this stays within a name's 255 bytes. */
  private static final int LONGEST_PARTIAL_NAME = 80;

  private final Probe probe;

  public Disk(Probe probe) {
    super(LocalFileIo.INSTANCE, () -> {});
    this.probe = probe;
  }

  /** A folder's children in order, hidden ones included. None if the folder is missing. */
  public List<Path> children(Path folder) {
    return Uncheck.get(() -> LocalFileIo.children(folder));
  }

  public FileEntry entry(Path file) {
    return find(file.toString())
        .orElseThrow(() -> new UncheckedIOException(new NoSuchFileException(file.toString())));
  }

  /** Compares an immutable data file with the file at a location, which should be a link to it. */
  public Likeness compare(Path held, String shown) {
    return find(shown).map(entry -> compare(held, entry)).orElse(Likeness.DIFFERENT);
  }

  public Likeness compare(Path held, FileEntry shown) {
    Optional<FileEntry> own = find(held.toString()).filter(entry -> entry.bytes() == shown.bytes());
    if (own.isEmpty()) {
      return Likeness.DIFFERENT;
    } else if (shown.fileKey().isPresent() && shown.fileKey().equals(own.get().fileKey())) {
      return Likeness.SAME_FILE;
    }
    try {
      return Files.mismatch(held, Path.of(shown.location())) < 0
          ? Likeness.SAME_CONTENT
          : Likeness.DIFFERENT;
    } catch (NoSuchFileException e) {
      return Likeness.DIFFERENT;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes a hard link. If the disk refuses, copies under a temporary name and renames. */
  public void link(Path source, Path target) {
    change("link", target.toString(), () -> linkOrCopy(source, target));
  }

  private void linkOrCopy(Path source, Path target) throws IOException {
    if (!io.link(source.toString(), target.toString())) {
      Path partial = partialOf(target);
      try {
        Files.deleteIfExists(partial);
        Files.copy(source, partial, COPY_ATTRIBUTES);
        io.sync(partial.toString());
        Files.move(partial, target, ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    }
  }

  @Override
  void copy(FileIo from, String source, FileIo to, String target) {
    link(Path.of(source), Path.of(target));
  }

  /**
   * Links a file and creates its folders. Does nothing if the source is gone or the target exists.
   */
  public void linkOnce(Path source, Path target) {
    if (!Files.exists(target) && exists(source.toString())) {
      createFolders(Locations.parent(target.toString()));
      link(source, target);
    }
  }

  /** Turns a copy, as in a copied project, back into a link if the file system allows. */
  public void relink(Path held, Path shown) {
    try {
      Path partial = partialOf(shown);
      Files.deleteIfExists(partial);
      if (io.link(held.toString(), partial.toString())) {
        Files.move(partial, shown, ATOMIC_MOVE);
      }
    } catch (IOException ignored) {
      // The copy serves as well; it is only slower to recognize.
    }
  }

  /** The temporary name of a file while it is copied. */
  public static Path partialOf(Path file) {
    String name = nameOf(file);
    boolean fits = name.length() <= LONGEST_PARTIAL_NAME;
    return file.resolveSibling(PARTIAL + (fits ? name : Integer.toHexString(name.hashCode())));
  }

  /** Only for Skep's own folders. Follows no symbolic link. */
  public void deleteTree(Path path) {
    change("delete", path.toString(), () -> io.deleteTree(path.toString()));
  }

  /** Follows no symbolic link. */
  @Override
  public boolean prune(String folder) {
    Path path = Path.of(folder);
    if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
      return !Files.exists(path, NOFOLLOW_LINKS);
    }
    return children(path).stream().allMatch(child -> prune(child.toString())) && deleteEmpty(path);
  }

  /** Deletes a folder that has no entry, and tells whether it is gone. */
  public boolean deleteEmpty(Path folder) {
    try {
      probe.before("delete", folder);
      if (Files.isDirectory(folder, NOFOLLOW_LINKS)) {
        Files.deleteIfExists(folder);
      }
      return !Files.exists(folder, NOFOLLOW_LINKS);
    } catch (DirectoryNotEmptyException e) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void appendLine(Path file, String line) {
    change("append", file.toString(), () -> Files.writeString(file, line + "\n", CREATE, APPEND));
  }

  public void sync(Path path) {
    change("sync", path.toString(), () -> io.sync(path.toString()));
  }

  @Override
  void change(String operation, String location, IORunnable change) {
    Uncheck.run(() -> probe.before(operation, Path.of(location)));
    super.change(operation, location, change);
  }

  public static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }
}
