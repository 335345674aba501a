package dev.skep.embedded.write;

import dev.skep.formats.hadoop.HadoopFiles;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** This machine's files, without loading Hadoop. A location is an absolute path. */
final class LocalFiles implements HadoopFiles {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  @Override
  public Optional<Entry> find(String location) throws IOException {
    Path path = Path.of(location);
    // A link that leads nowhere is an entry too.
    LinkOption[] links =
        Files.exists(path) ? new LinkOption[0] : new LinkOption[] {LinkOption.NOFOLLOW_LINKS};
    try {
      BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class, links);
      return Optional.of(
          new Entry(
              location, found.isDirectory(), found.size(), found.lastModifiedTime().toInstant()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public List<Entry> list(String location) throws IOException {
    if (!Files.isDirectory(Path.of(location))) {
      return find(location).stream().toList();
    }
    List<Entry> entries = new ArrayList<>();
    for (Path child : children(Path.of(location), "*")) {
      find(child.toString()).ifPresent(entries::add);
    }
    return entries;
  }

  /** A name that exists as it is written is not taken as a pattern. */
  @Override
  public List<Entry> glob(String pattern) throws IOException {
    Path whole = Path.of(pattern);
    List<Path> matches = List.of(Objects.requireNonNull(whole.getRoot()));
    for (Path name : whole) {
      List<Path> next = new ArrayList<>();
      for (Path folder : matches) {
        if (Files.exists(folder.resolve(name)) || !WILDCARD.matcher(name.toString()).find()) {
          next.add(folder.resolve(name));
        } else if (Files.isDirectory(folder)) {
          next.addAll(children(folder, name.toString()));
        }
      }
      matches = next;
    }
    List<Entry> entries = new ArrayList<>();
    for (Path match : matches) {
      if (match.getParent() == null || Files.isDirectory(match.getParent())) {
        find(match.toString()).ifPresent(entries::add);
      }
    }
    return entries;
  }

  @Override
  public InputStream open(String location) throws IOException {
    return new FileInputStream(location);
  }

  @Override
  public OutputStream create(String location) throws IOException {
    Path path = Path.of(location);
    Files.createDirectories(Objects.requireNonNull(path.getParent()));
    return Files.newOutputStream(path, StandardOpenOption.CREATE_NEW);
  }

  @Override
  public void createFolders(String location) throws IOException {
    if (!Files.isDirectory(Path.of(location))) {
      Files.createDirectories(Path.of(location));
    }
  }

  @Override
  public void rename(String from, String to, boolean replace) throws IOException {
    if (replace) {
      Files.move(Path.of(from), Path.of(to), StandardCopyOption.ATOMIC_MOVE);
    } else {
      Files.move(Path.of(from), Path.of(to));
    }
  }

  /** It follows no symbolic link. */
  @Override
  public void delete(String location, boolean recursive) throws IOException {
    Path path = Path.of(location);
    if (recursive && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      for (Path child : children(path, "*")) {
        delete(child.toString(), true);
      }
    }
    Files.deleteIfExists(path);
  }

  private static List<Path> children(Path folder, String pattern) throws IOException {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, pattern)) {
      entries.forEach(children::add);
    } catch (PatternSyntaxException e) {
      throw new IOException("'" + pattern + "' is not a valid pattern: " + e.getDescription(), e);
    }
    Collections.sort(children);
    return children;
  }
}
