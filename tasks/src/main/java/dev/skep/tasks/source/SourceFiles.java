package dev.skep.tasks.source;

import dev.skep.engine.Transaction;
import dev.skep.formats.Monitor;
import dev.skep.formats.decode.Source;
import dev.skep.task.SourceFile;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskFailure;
import dev.skep.tasks.source.FileStore.Entry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;

/** The files that a location matches. Failures are {@link TaskFailure}s that name the file. */
public final class SourceFiles implements AutoCloseable {
  private static final Monitor UNWATCHED =
      new Monitor() {
        @Override
        public void advanced() {}

        @Override
        public void warn(String text) {}
      };

  private final Location location;
  private final Scratch scratch;
  private final List<Entry> entries = new ArrayList<>();
  private final List<SourceFile> matched = new ArrayList<>();
  private final List<Source> sources = new ArrayList<>();

  private SourceFiles(Location location, Scratch scratch) {
    this.location = location;
    this.scratch = scratch;
  }

  /** What is there now. Only a web server's file is downloaded to tell. */
  public static List<SourceFile> list(Location location) {
    Scratch scratch = new Scratch(() -> Path.of(System.getProperty("java.io.tmpdir")), UNWATCHED);
    try (SourceFiles files = new SourceFiles(location, scratch)) {
      files.gather(false);
      return files.matched;
    }
  }

  /** Brings each file to this machine, whole, and records for {@code refresh} what matched. */
  public static SourceFiles fetch(Location location, TaskContext context, TaskMonitor monitor)
      throws IOException {
    Transaction transaction = context.transaction();
    SourceFiles files =
        new SourceFiles(location, new Scratch(transaction::newStagingFolder, monitor));
    if (location.address.isLocal()) {
      files.gather(true);
    } else {
      monitor.detached(Executors.callable(() -> files.gather(true)));
    }
    context.filesRead(location.toString(), files.matched);
    return files;
  }

  private void gather(boolean fetch) {
    String current = location.address.path();
    try (FileStore store = location.open(scratch)) {
      entries.addAll(
          location.address.isWeb()
              ? store.find(current).stream().toList()
              : match(store, current, !location.address.scheme().isEmpty()));
      for (Entry entry : entries) {
        current = entry.path();
        String name = location.address.show(current);
        matched.add(new SourceFile(name, entry.bytes(), store.fingerprint(entry)));
        if (fetch) {
          add(name, store.fetch(entry));
        }
      }
    } catch (IOException e) {
      throw location.failure("read", current, e);
    }
  }

  /** A name is taken as it is written; in a URI, if no file has it, with its escapes undone. */
  private static List<Entry> match(FileStore store, String path, boolean uri) throws IOException {
    List<Entry> files = Glob.files(store, path);
    String decoded = Address.decoded(path);
    return files.isEmpty() && uri && !decoded.equals(path) ? Glob.files(store, decoded) : files;
  }

  private void add(String name, Path file) throws IOException {
    if (!location.isArchive(name)) {
      sources.add(new Source.File(name, file));
      return;
    }
    try (FileStore archive = new ArchiveStore(file, location.isZip(name), scratch)) {
      for (Entry member : match(archive, location.members.orElse("/"), true)) {
        sources.add(new Source.File(name + "!" + member.path(), archive.fetch(member)));
      }
    }
  }

  public List<Source> sources() {
    return sources;
  }

  /** A local file is read where it lies, so whoever writes it may not have finished. */
  public void requireUnchanged() throws IOException {
    if (!location.address.isLocal()) {
      return;
    }
    try (FileStore store = location.open(scratch)) {
      for (Entry entry : entries) {
        if (!store.find(entry.path()).equals(Optional.of(entry))) {
          throw TaskFailure.platform(
              entry.path() + " changed while it was read. Run again once it is complete.", null);
        }
      }
    }
  }

  @Override
  public void close() {
    try {
      scratch.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
