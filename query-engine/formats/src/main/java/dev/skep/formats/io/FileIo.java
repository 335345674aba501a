package dev.skep.formats.io;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads and changes the files of one file system. A location is a path or a URI without
 * percent-encoding, such as {@code hdfs://host:8020/t/k=a b}. File systems differ in what they can
 * do atomically, so code that publishes a file asks {@link #can} first.
 */
public interface FileIo extends FileTree, Closeable {
  /** Something that no reader and no crash can see half done. */
  enum Ability {
    /** {@link FileIo#rename} takes one step, also when it replaces a file. */
    ATOMIC_RENAME,
    /** {@link FileIo#put} is available, as on an object store. */
    ATOMIC_PUT,
    /** {@link FileIo#upload} and {@link FileIo#complete} publish a file without a rename. */
    STAGED_UPLOAD,
    /** {@link FileIo#link} can give a file on this machine a second name. */
    HARD_LINK
  }

  /** Writes a file's bytes, and leaves the stream open. */
  @FunctionalInterface
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  boolean can(Ability ability, String location) throws IOException;

  /** Throws if the file is missing. */
  InputStream open(String location) throws IOException;

  /** Reads one range of a file. The result is shorter if the file ends within the range. */
  default byte[] read(String location, long offset, int length) throws IOException {
    try (InputStream in = open(location)) {
      in.skipNBytes(offset);
      return in.readNBytes(length);
    }
  }

  /**
   * Reads a range that lies within a file, as it was when it was listed.
   *
   * @throws FileChangedException if the file has been written, replaced or removed since
   */
  default byte[] readVersion(FileEntry version, long offset, int length) throws IOException {
    byte[] bytes;
    try {
      bytes = read(version.location(), offset, length);
    } catch (IOException e) {
      requireUnchanged(version);
      throw e;
    }
    requireUnchanged(version);
    if (bytes.length < length) {
      throw new EOFException(version.location() + " is shorter than its listing says");
    }
    return bytes;
  }

  private void requireUnchanged(FileEntry then) throws IOException {
    if (find(then.location()).filter(then::isSameVersionAs).isEmpty()) {
      throw new FileChangedException(then.location());
    }
  }

  /** Creates a file and its folders. Throws if the file exists. */
  OutputStream create(String location) throws IOException;

  /**
   * Creates or replaces a file in one step. If {@code content} throws or the transfer fails, the
   * old file stays. Needs {@link Ability#ATOMIC_PUT}.
   */
  default void put(String location, Content content) throws IOException {
    throw new UnsupportedOperationException("Cannot put " + location + " in one step");
  }

  /**
   * Sends a local file, which no reader sees yet, and returns the ticket for {@link #complete}.
   * Needs {@link Ability#STAGED_UPLOAD}.
   *
   * @param checkpoint runs as the transfer advances, and throws to stop it
   */
  default String upload(Path source, String target, Runnable checkpoint) throws IOException {
    throw new UnsupportedOperationException("Cannot stage an upload to " + target);
  }

  /**
   * Shows an upload at its target in one step, from any process. It does nothing if the upload was
   * completed before, and also if it was aborted, so the caller must check that the target exists.
   */
  default void complete(String ticket, String target) throws IOException {
    throw new UnsupportedOperationException("Cannot complete an upload to " + target);
  }

  /** Discards the uploads to a target that were not completed. A file at the target stays. */
  default void abortUploads(String target) throws IOException {}

  /**
   * Makes a hard link. Returns false without {@link Ability#HARD_LINK}, and also if the disk
   * refuses this link, as it does across mounts. Throws if the source is missing or the target
   * exists.
   */
  default boolean link(String source, String target) throws IOException {
    return false;
  }

  /** Creates a folder and those above it, unless they exist. */
  void createFolders(String location) throws IOException;

  /**
   * Moves a file or folder into a folder that exists, and replaces a file of that name. Without
   * {@link Ability#ATOMIC_RENAME} it may take several steps, or refuse to replace. Throws if the
   * source is missing.
   */
  void rename(String source, String target) throws IOException;

  /** Deletes a file or an empty folder, if it exists. Throws if the folder is not empty. */
  void delete(String location) throws IOException;

  /** Deletes a file, or a folder with all that it holds, if it exists. */
  default void deleteTree(String location) throws IOException {
    if (find(location).filter(FileEntry::folder).isPresent()) {
      for (FileEntry child : list(location)) {
        deleteTree(child.location());
      }
    }
    delete(location);
  }

  /**
   * Makes a file's content, or a folder's entries, survive a loss of power. Servers have done so by
   * the time that they answer.
   */
  default void sync(String location) throws IOException {}

  /** Like {@link #list}, without the children that are {@linkplain Locations#isHidden hidden}. */
  default List<FileEntry> listVisible(String location) throws IOException {
    return list(location).stream().filter(entry -> !Locations.isHidden(entry.name())).toList();
  }

  /** What an absolute pattern with {@code * ? [] {}} matches. Throws if it is malformed. */
  default List<FileEntry> glob(String pattern) throws IOException {
    return PathPattern.matches(this, pattern);
  }

  /** Ends a connection that is not shared. */
  @Override
  default void close() throws IOException {}
}
