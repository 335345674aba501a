package dev.skep.tasks.source;

import dev.skep.formats.Compression;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarFile;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** The files in a local zip or tar archive, by paths that start with a slash. */
final class ArchiveStore implements FileStore {
  private interface Member {
    Path extract() throws IOException;
  }

  private final Map<String, Entry> entries = new HashMap<>();
  private final Map<String, Map<String, Entry>> folders = new HashMap<>();
  private final Map<String, Member> members = new HashMap<>();
  private final Scratch scratch;
  private final Closeable archive;

  ArchiveStore(Path file, boolean zip, Scratch scratch) throws IOException {
    this.scratch = scratch;
    entries.put("", new Entry("", true, 0, ""));
    archive = zip ? openZip(file) : openTar(file);
  }

  private ZipFile openZip(Path file) throws IOException {
    ZipFile zip = ZipFile.builder().setPath(file).get();
    for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
      if (!entry.isDirectory() && !entry.isUnixSymlink()) {
        add(entry.getName(), entry.getSize(), () -> extract(zip, entry));
      }
    }
    return zip;
  }

  private Path extract(ZipFile zip, ZipArchiveEntry entry) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      Path copy = scratch.save(in, entry.getSize());
      if (in.getChecksum().getValue() != entry.getCrc()) {
        throw new IOException("the archive is damaged: " + entry.getName() + " fails its checksum");
      }
      return copy;
    }
  }

  private TarFile openTar(Path file) throws IOException {
    Compression compression = Compression.ofContent(file);
    Path plain = file;
    if (compression != Compression.NONE) {
      try (InputStream in = compression.open(file)) {
        plain = scratch.save(in, Scratch.UNKNOWN_SIZE);
      }
    }
    TarFile tar = new TarFile(plain, "UTF-8");
    for (TarArchiveEntry entry : tar.getEntries()) {
      if (entry.isFile() && !entry.isSymbolicLink() && !entry.isLink()) {
        add(entry.getName(), entry.getRealSize(), () -> extract(tar, entry));
      }
    }
    return tar;
  }

  private Path extract(TarFile tar, TarArchiveEntry entry) throws IOException {
    try (InputStream in = tar.getInputStream(entry)) {
      return scratch.save(in, entry.getRealSize());
    }
  }

  /** As when an archive is unpacked, the later of two files with one name stands. */
  private void add(String name, long bytes, Member member) {
    String path = ("/" + name).replaceAll("/(\\.?/)+", "/");
    members.put(path, member);
    Entry entry = new Entry(path, false, bytes, "");
    while (!entry.path().isEmpty()) {
      String folder = entry.path().substring(0, entry.path().lastIndexOf('/'));
      entries.put(entry.path(), entry);
      folders.computeIfAbsent(folder, absent -> new TreeMap<>()).put(entry.path(), entry);
      entry = new Entry(folder, true, 0, "");
    }
  }

  private static String key(String path) {
    return path.replaceFirst("/+$", "");
  }

  @Override
  public Optional<Entry> find(String path) {
    return Optional.ofNullable(entries.get(key(path)));
  }

  @Override
  public List<Entry> children(String folder) {
    return List.copyOf(folders.getOrDefault(key(folder), Map.of()).values());
  }

  @Override
  public Path fetch(Entry file) throws IOException {
    return Objects.requireNonNull(members.get(file.path())).extract();
  }

  @Override
  public void close() throws IOException {
    archive.close();
  }
}
