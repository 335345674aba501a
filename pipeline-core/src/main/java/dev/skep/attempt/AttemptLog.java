package dev.skep.attempt;

import dev.skep.placeholder.Secrets;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** An attempt's log file. It is made at the first line, and never fails the attempt. */
final class AttemptLog implements AutoCloseable {
  private static final long MAX_CHARACTERS = 64 << 20;

  private final Path file;
  private final Secrets secrets;
  private final Clock clock;
  private @Nullable Writer writer;
  private long written;
  private boolean ended;

  AttemptLog(Path file, Secrets secrets, Clock clock) {
    this.file = file;
    this.secrets = secrets;
    this.clock = clock;
  }

  synchronized void add(String text) {
    if (ended) {
      return;
    }
    try {
      if (writer == null) {
        Path folder = file.resolve("..").normalize();
        if (!Files.isDirectory(folder)) {
          Files.createDirectories(folder);
        }
        writer = new OutputStreamWriter(Files.newOutputStream(file), StandardCharsets.UTF_8);
      }
      String entry =
          clock.instant().truncatedTo(ChronoUnit.SECONDS)
              + " "
              + secrets.mask(text).stripTrailing();
      written += entry.length();
      ended = written > MAX_CHARACTERS;
      writer.write(
          ended ? "The log has reached its limit of 64 MB. The rest is left out.\n" : entry + "\n");
      writer.flush();
    } catch (IOException e) {
      // The ledger still gets the outcome and its cause.
      ended = true;
    }
  }

  @Override
  public synchronized void close() {
    ended = true;
    try {
      if (writer != null) {
        writer.close();
      }
    } catch (IOException ignored) {
      // Each line was flushed.
    }
  }
}
