package dev.skep.formats.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * This machine's files. A symbolic link is followed to read, but never to delete. One that cannot
 * be followed is found as an empty file with no time, which fails when it is opened.
 */
public class LocalFileIo implements FileIo {
  /** For absolute paths. */
  public static final LocalFileIo INSTANCE = new LocalFileIo(Path.of(""));

  private final Path base;

  /** Relative locations start at {@code base}. */
  protected LocalFileIo(Path base) {
    this.base = base;
  }

  protected final Path path(String location) {
    return base.resolve(location);
  }

  @Override
  public boolean can(Ability ability, String location) {
    return ability == Ability.ATOMIC_RENAME || ability == Ability.HARD_LINK;
  }

  @Override
  public Optional<FileEntry> find(String location) throws IOException {
    return entry(location, path(location));
  }

  private static Optional<FileEntry> entry(String location, Path path) throws IOException {
    BasicFileAttributes found;
    try {
      found = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    } catch (NoSuchFileException missing) {
      return Optional.empty();
    }
    if (found.isSymbolicLink()) {
      try {
        found = Files.readAttributes(path, BasicFileAttributes.class);
      } catch (IOException broken) {
        return Optional.of(new FileEntry(location, false, 0));
      }
    }
    return Optional.of(
        new FileEntry(
            location,
            found.isDirectory(),
            found.size(),
            Optional.of(found.lastModifiedTime().toInstant()),
            Optional.empty(),
            Optional.ofNullable(found.fileKey())));
  }

  @Override
  public List<FileEntry> list(String location) throws IOException {
    return list(location, name -> true);
  }

  /** Saves a system call for each hidden file. */
  @Override
  public List<FileEntry> listVisible(String location) throws IOException {
    return list(location, name -> !Locations.isHidden(name));
  }

  private List<FileEntry> list(String location, Predicate<String> wanted) throws IOException {
    List<FileEntry> entries = new ArrayList<>();
    List<Path> children = children(path(location));
    if (children.isEmpty() && Files.isRegularFile(path(location))) {
      return find(location).stream().toList();
    }
    for (Path child : children) {
      String name = String.valueOf(child.getFileName());
      if (wanted.test(name)) {
        entry(Locations.child(location, name), child).ifPresent(entries::add);
      }
    }
    return entries;
  }

  /** The paths in a folder, in order. None if there is no such folder. */
  public static List<Path> children(Path folder) throws IOException {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      entries.forEach(children::add);
    } catch (NoSuchFileException | NotDirectoryException none) {
      return List.of();
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    children.sort(null);
    return children;
  }

  /** A {@link FileInputStream}, whose channel lets the kernel copy the file. */
  @Override
  public InputStream open(String location) throws IOException {
    return new FileInputStream(path(location).toFile());
  }

  @Override
  public OutputStream create(String location) throws IOException {
    createFolders(Locations.parent(location));
    return Files.newOutputStream(path(location), StandardOpenOption.CREATE_NEW);
  }

  @Override
  public boolean link(String source, String target) throws IOException {
    Path file = path(source);
    try {
      Files.createLink(path(target), Files.isSymbolicLink(file) ? file.toRealPath() : file);
      return true;
    } catch (NoSuchFileException | FileAlreadyExistsException e) {
      throw e;
    } catch (FileSystemException | UnsupportedOperationException refused) {
      return false;
    }
  }

  @Override
  public void createFolders(String location) throws IOException {
    if (!Files.isDirectory(path(location))) {
      Files.createDirectories(path(location));
    }
  }

  @Override
  public void rename(String source, String target) throws IOException {
    Files.move(path(source), path(target), StandardCopyOption.ATOMIC_MOVE);
    // Renaming one hard link of a file over another leaves both.
    if (!source.equalsIgnoreCase(target)) {
      delete(source);
    }
  }

  @Override
  public void delete(String location) throws IOException {
    Files.deleteIfExists(path(location));
  }

  @Override
  public void deleteTree(String location) throws IOException {
    deleteTree(path(location));
  }

  private static void deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      for (Path child : children(path)) {
        deleteTree(child);
      }
    }
    Files.deleteIfExists(path);
  }

  @Override
  public void sync(String location) throws IOException {
    try (FileChannel channel = FileChannel.open(path(location))) {
      channel.force(true);
    }
  }
}
