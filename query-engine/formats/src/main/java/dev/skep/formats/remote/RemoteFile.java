package dev.skep.formats.remote;

import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.FileIo;
import dev.skep.formats.remote.RangeCache.Part;
import dev.skep.work.Helpers;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;

/**
 * One version of a remote file. A read gives exactly that version's bytes or throws, whether they
 * come from the cache or the server. Any thread may read.
 */
public record RemoteFile(FileIo files, FileEntry version, RangeCache cache, Observer observer) {
  /** A file up to this size costs less in one request than in several. */
  public static final int SMALL_BYTES = 64 << 10;

  private static final int REQUEST_BYTES = 4 << 20;

  /** Ranges that lie this close are fetched together. */
  private static final int GAP_BYTES = 8 << 10;

  private static final int REQUESTS_FOR_ONE_FILE = 16;

  /** Bounds this process's requests and their buffers: each takes a permit, and one for each MB. */
  private static final Semaphore TRANSFERS = new Semaphore(2 * Requests.WIDTH, true);

  /** Follows the reads, on whichever threads they run. */
  @FunctionalInterface
  public interface Observer {
    /** Runs before each request, and throws to stop the read. */
    void checkpoint() throws IOException;

    /** Learns the true cause, which a library may go on to report as a damaged file. */
    default void failed(IOException cause) {}
  }

  @FunctionalInterface
  private interface Sink {
    /** Takes bytes of one of the wanted ranges, which start {@code offset} into that range. */
    void accept(int range, long offset, ByteBuffer bytes) throws IOException;
  }

  private record Transfer(ByteRange range, Optional<Part> cached) {}

  public RemoteFile observedBy(Observer other) {
    return new RemoteFile(files, version, cache, other);
  }

  public long size() {
    return version.bytes();
  }

  public byte[] read(long offset, int length) throws IOException {
    return read(List.of(new ByteRange(offset, length))).get(0);
  }

  public List<byte[]> read(List<ByteRange> ranges) throws IOException {
    requireInside(ranges);
    List<byte[]> results =
        ranges.stream().map(range -> new byte[Math.toIntExact(range.length())]).toList();
    fetch(
        ranges,
        (range, offset, bytes) -> bytes.get(results.get(range), (int) offset, bytes.remaining()));
    return results;
  }

  /** Fills an empty file that exists. After a failure, the file must not be read. */
  public void copyTo(Path target) throws IOException {
    appendTo(target, List.of(new ByteRange(0, size())));
  }

  /** Adds ranges to a file, one after another. After a failure, the file must not be read. */
  public void appendTo(Path target, List<ByteRange> ranges) throws IOException {
    requireInside(ranges);
    try (FileChannel out = FileChannel.open(target, StandardOpenOption.WRITE)) {
      long[] starts = new long[ranges.size()];
      for (int i = 0; i < starts.length; i++) {
        starts[i] = i == 0 ? out.size() : starts[i - 1] + ranges.get(i - 1).length();
      }
      fetch(
          ranges,
          (range, offset, bytes) -> {
            for (long at = starts[range] + offset; bytes.hasRemaining(); ) {
              at += out.write(bytes, at);
            }
          });
    }
  }

  private void requireInside(List<ByteRange> ranges) throws EOFException {
    for (ByteRange range : ranges) {
      if (range.offset() < 0 || range.length() < 0 || range.length() > size() - range.offset()) {
        throw new EOFException(version.location() + " is damaged: it points past its own end");
      }
    }
  }

  private void fetch(List<ByteRange> wanted, Sink sink) throws IOException {
    Helpers.map(
        plan(wanted),
        REQUESTS_FOR_ONE_FILE,
        transfer -> {
          int permits = 1 + (int) (transfer.range().length() >> 20);
          TRANSFERS.acquireUninterruptibly(permits);
          try {
            observer.checkpoint();
            deliver(transfer.range(), bytesOf(transfer), wanted, sink);
          } finally {
            TRANSFERS.release(permits);
          }
          return true;
        });
  }

  /** Covers the wanted ranges with cached parts, and what is left with requests. */
  private List<Transfer> plan(List<ByteRange> wanted) {
    List<Part> parts = cache.parts(version);
    parts.removeIf(part -> part.range().length() > REQUEST_BYTES);
    Set<Transfer> transfers = new LinkedHashSet<>();
    List<ByteRange> missing = new ArrayList<>();
    for (ByteRange range : wanted) {
      long next = range.offset();
      for (Part part : parts) {
        ByteRange held = part.range();
        if (next < range.end() && held.end() > next && held.offset() < range.end()) {
          missing.add(ByteRange.between(next, held.offset()));
          transfers.add(new Transfer(held, Optional.of(part)));
          next = held.end();
        }
      }
      missing.add(ByteRange.between(next, range.end()));
    }
    missing.removeIf(range -> range.length() <= 0);
    for (ByteRange span : merged(missing)) {
      for (long start = span.offset(); start < span.end(); start += REQUEST_BYTES) {
        ByteRange request = ByteRange.between(start, Math.min(span.end(), start + REQUEST_BYTES));
        transfers.add(new Transfer(request, Optional.empty()));
      }
    }
    return List.copyOf(transfers);
  }

  private List<ByteRange> merged(List<ByteRange> ranges) {
    if (size() <= SMALL_BYTES && !ranges.isEmpty()) {
      return List.of(new ByteRange(0, size()));
    }
    ranges.sort(Comparator.comparingLong(ByteRange::offset));
    List<ByteRange> spans = new ArrayList<>();
    for (ByteRange range : ranges) {
      int last = spans.size() - 1;
      if (last >= 0 && range.offset() <= spans.get(last).end() + GAP_BYTES) {
        ByteRange span = spans.get(last);
        spans.set(last, ByteRange.between(span.offset(), Math.max(span.end(), range.end())));
      } else {
        spans.add(range);
      }
    }
    return spans;
  }

  private byte[] bytesOf(Transfer transfer) throws IOException {
    Optional<byte[]> cached = transfer.cached().flatMap(Part::read);
    if (cached.isPresent()) {
      return cached.get();
    }
    ByteRange range = transfer.range();
    try {
      byte[] bytes = files.readVersion(version, range.offset(), (int) range.length());
      cache.add(version, range.offset(), bytes);
      return bytes;
    } catch (IOException e) {
      observer.failed(e);
      throw e;
    }
  }

  private static void deliver(ByteRange held, byte[] bytes, List<ByteRange> wanted, Sink sink)
      throws IOException {
    for (int i = 0; i < wanted.size(); i++) {
      ByteRange range = wanted.get(i);
      long start = Math.max(range.offset(), held.offset());
      long length = Math.min(range.end(), held.end()) - start;
      if (length > 0) {
        ByteBuffer shared = ByteBuffer.wrap(bytes, (int) (start - held.offset()), (int) length);
        sink.accept(i, start - range.offset(), shared);
      }
    }
  }
}
