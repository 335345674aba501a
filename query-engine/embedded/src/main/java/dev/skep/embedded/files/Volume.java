package dev.skep.embedded.files;

import dev.skep.engine.EngineException;
import dev.skep.formats.LakeTables;
import dev.skep.formats.io.FileChangedException;
import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.FileIo;
import dev.skep.formats.io.LocalFileIo;
import dev.skep.formats.io.Locations;
import dev.skep.formats.remote.RangeCache;
import dev.skep.formats.remote.RemoteFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;

/**
 * What transactions do with tables' folders, on any {@link FileIo}. Failures throw {@link
 * UncheckedIOException}.
 */
public sealed class Volume permits Disk {
  /**
   * A file that Hive would read.
   *
   * @param name its path below the listed folder
   */
  public record Listed(String name, FileEntry entry) {
    public String location() {
      return entry.location();
    }

    public long bytes() {
      return entry.bytes();
    }
  }

  final FileIo io;
  private final Runnable checkpoint;

  /** {@code checkpoint} runs as a transfer advances, and throws to stop it. */
  public Volume(FileIo io, Runnable checkpoint) {
    this.io = io;
    this.checkpoint = checkpoint;
  }

  public boolean can(FileIo.Ability ability, String location) {
    return Uncheck.get(() -> io.can(ability, location));
  }

  /** The files in and below a folder, in order; none if it is missing. */
  public List<Listed> files(String folder) {
    return files(folder, name -> {});
  }

  /** Also reports the name of each visible folder directly in it, even an empty one. */
  public List<Listed> files(String folder, Consumer<String> subfolders) {
    List<Listed> files = new ArrayList<>();
    collect(folder, "", files, subfolders);
    return files;
  }

  private void collect(
      String folder, String prefix, List<Listed> files, Consumer<String> subfolders) {
    for (FileEntry child : Uncheck.get(() -> io.listVisible(folder))) {
      if (child.folder()) {
        subfolders.accept(child.name());
        collect(child.location(), prefix + child.name() + "/", files, name -> {});
      } else if (!isDanglingLink(child)) {
        files.add(new Listed(prefix + child.name(), child));
      }
    }
  }

  /** The names of a folder's folders; none if it is missing. */
  public List<String> folders(String folder) {
    return entries(folder).stream().filter(FileEntry::folder).map(FileEntry::name).toList();
  }

  /** A folder's children, hidden ones included. */
  public List<FileEntry> entries(String folder) {
    return Uncheck.get(() -> io.list(folder));
  }

  /** The first bytes of a file, as text. */
  public String head(String file, int bytes) {
    return new String(Uncheck.get(() -> io.read(file, 0, bytes)), StandardCharsets.UTF_8);
  }

  /** A file to read by range: the {@code listed} version, or else the present one. */
  public RemoteFile open(String location, Optional<FileEntry> listed, RangeCache cache) {
    FileEntry version =
        listed
            .or(() -> find(location))
            .orElseThrow(() -> new UncheckedIOException(new FileChangedException(location)));
    return new RemoteFile(io, version, cache, checkpoint::run);
  }

  public boolean exists(String location) {
    return find(location).isPresent();
  }

  public Optional<FileEntry> find(String location) {
    return Uncheck.get(() -> io.find(location)).filter(entry -> !isDanglingLink(entry));
  }

  /** As in Hive, a link to nothing counts as missing. A link that may lead to rows must not. */
  private static boolean isDanglingLink(FileEntry entry) {
    if (entry.modified().isEmpty() && !Files.notExists(Path.of(entry.location()))) {
      throw new UncheckedIOException(new IOException("Cannot follow the link " + entry.location()));
    }
    return entry.modified().isEmpty();
  }

  /** Throws if the folder belongs to one of the {@link LakeTables}. */
  public void refuseLakeTable(String folder) {
    Optional<String> refusal = Uncheck.get(() -> LakeTables.refusal(folder, io));
    if (refusal.isPresent()) {
      throw new EngineException(EngineException.Kind.DATA, refusal.get(), null);
    }
  }

  public void createFolders(String folder) {
    change("create", folder, () -> io.createFolders(folder));
  }

  /** Copies a local file to a new file here, in a folder that exists. On S3 it appears whole. */
  public void put(Path source, String target) {
    if (can(FileIo.Ability.ATOMIC_PUT, target)) {
      FileIo.Content content = out -> transfer(LocalFileIo.INSTANCE.open(source.toString()), out);
      change("put", target, () -> io.put(target, content));
    } else {
      copy(LocalFileIo.INSTANCE, source.toString(), io, target);
    }
  }

  /** As {@link FileIo#upload}. */
  public String upload(Path source, String target) {
    return Uncheck.get(() -> io.upload(source, target, checkpoint));
  }

  /** As {@link FileIo#complete}. */
  public void complete(String ticket, String target) {
    change("complete", target, () -> io.complete(ticket, target));
  }

  public void abortUploads(String target) {
    change("abort", target, () -> io.abortUploads(target));
  }

  /** Copies a file here to a new local file. */
  public void get(String source, Path target) {
    copy(io, source, LocalFileIo.INSTANCE, target.toString());
  }

  void copy(FileIo from, String source, FileIo to, String target) {
    change(
        "copy",
        target,
        () -> {
          try (InputStream in = from.open(source);
              OutputStream out = to.create(target)) {
            transfer(in, out);
          }
        });
  }

  /** Closes only the source. */
  private void transfer(InputStream in, OutputStream out) throws IOException {
    try (in) {
      byte[] buffer = new byte[1 << 18];
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        checkpoint.run();
        out.write(buffer, 0, length);
      }
    }
  }

  /**
   * Renames a file to a name that is used only once, and is safe to repeat. Where a rename is a
   * copy and a delete, a crash can leave both files, and then the source goes unless it was written
   * anew.
   */
  public void moveOnce(String source, String target) {
    FileEntry from = find(source).orElse(null);
    FileEntry to = from == null ? null : find(target).orElse(null);
    if (from != null && to == null) {
      rename(source, target);
    } else if (from != null
        && to != null
        && !can(FileIo.Ability.ATOMIC_RENAME, source)
        && from.bytes() == to.bytes()
        && from.modifiedMillis() <= to.modifiedMillis()) {
      delete(source);
    }
  }

  /** Replaces the target, and creates its folders. */
  public void rename(String source, String target) {
    createFolders(Locations.parent(target));
    change("rename", target, () -> io.rename(source, target));
  }

  /** A missing file is fine. */
  public void delete(String file) {
    change("delete", file, () -> io.delete(file));
  }

  /** Deletes a folder if it and its folders hold no file, and tells whether it is gone. */
  public boolean prune(String folder) {
    boolean empty =
        Uncheck.get(() -> io.list(folder)).stream()
            .allMatch(entry -> entry.folder() && prune(entry.location()));
    if (empty) {
      delete(folder);
    }
    return empty;
  }

  /** Makes a folder's entries survive a loss of power. A missing folder is fine. */
  public void syncFolder(String folder) {
    change(
        "sync",
        folder,
        () -> {
          try {
            io.sync(folder);
          } catch (NoSuchFileException pruned) {
            // No entry is left to sync.
          }
        });
  }

  /** Every change to a file or folder passes through here. */
  void change(String operation, String location, IORunnable change) {
    Uncheck.run(change);
  }
}
