package dev.skep.embedded.format;

import dev.skep.duckdb.vector.JavaScan;
import dev.skep.embedded.context.ScratchFiles;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.session.SessionState;
import dev.skep.hiveql.Position;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a file format may use during one statement. Closing it releases the scans and copies. */
public final class FormatContext implements AutoCloseable {
  private final List<JavaScan> scans = new CopyOnWriteArrayList<>();
  private final Queue<Path> copies = new ConcurrentLinkedQueue<>();
  private final AtomicLong splits = new AtomicLong();
  private final FileNumbers fileNumbers = new FileNumbers();
  private final SessionState session;
  private final Executor executor;
  private final ScratchFiles scratch;
  private final Position position;
  private final Collection<Path> jars;
  private final Consumer<String> messages;
  private @Nullable RemoteReads remoteReads;

  public FormatContext(
      SessionState session,
      Executor executor,
      ScratchFiles scratch,
      Collection<Path> jars,
      Position position,
      Consumer<String> messages) {
    this.session = session;
    this.executor = executor;
    this.scratch = scratch;
    this.jars = jars;
    this.position = position;
    this.messages = messages;
  }

  public SessionState session() {
    return session;
  }

  public Executor executor() {
    return executor;
  }

  public FileNumbers fileNumbers() {
    return fileNumbers;
  }

  /** What ADD JAR has added. */
  public List<Path> jars() {
    return List.copyOf(jars);
  }

  /** Where the statement starts. */
  public Position position() {
    return position;
  }

  /** Shows the user a warning or note. */
  public void message(String line) {
    messages.accept(line);
  }

  /** Lets the statement's SQL read a Java scan, and returns what to put after FROM. */
  public String register(ScanRequest request, JavaScan scan) {
    scans.add(scan);
    scan.measureWith(executor.memoryGauge());
    executor.once("java scans", JavaScan::prepare);
    executor.estimateProgress(this::fractionRead);
    if (request.numbersRows()) {
      String numbered = scan.sqlWithRowNumbers();
      splits.addAndGet(scan.splitCount());
      return numbered;
    }
    long firstSplit = splits.getAndAdd(scan.splitCount());
    return request.positions() ? scan.sqlWithPositions(firstSplit) : scan.sql();
  }

  /** A path for a copy of a file being read. The copy is deleted when the statement ends. */
  public Path newCopyPath() {
    return newCopyPath("");
  }

  public synchronized RemoteReads remoteReads() {
    if (remoteReads == null) {
      remoteReads = new RemoteReads(executor, this::newCopyPath);
    }
    return remoteReads;
  }

  /**
   * What to report for a statement that has failed. DuckDB and the files' readers take a failed
   * transfer for bad data, which would never be retried.
   */
  public synchronized RuntimeException explain(RuntimeException failure) {
    Optional<IOException> cause = remoteReads == null ? Optional.empty() : remoteReads.failure();
    return cause.isPresent() ? new UncheckedIOException(cause.get()) : failure;
  }

  private Path newCopyPath(String extension) {
    Path copy = Path.of(scratch.newPath() + extension);
    copies.add(copy);
    return copy;
  }

  private double fractionRead() {
    double read = scans.stream().mapToLong(JavaScan::splitsRead).sum();
    return read / Math.max(1, splits.get());
  }

  @Override
  public void close() {
    if (remoteReads != null) {
      remoteReads.end();
    }
    scans.forEach(JavaScan::close);
    try {
      for (Path copy : copies) {
        Files.deleteIfExists(copy);
      }
    } catch (IOException e) {
      throw FileFailure.of("Cannot delete a scratch file", e, position);
    }
  }
}
