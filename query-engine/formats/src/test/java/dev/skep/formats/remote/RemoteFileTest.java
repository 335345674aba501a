package dev.skep.formats.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.LocalFileIo;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteFileTest {
  private static final int LIMIT = 1 << 20;

  @TempDir Path folder;
  private final byte[] content = new byte[5 << 20];
  private Path cache;
  private RemoteFile file;

  @BeforeEach
  void create() throws IOException {
    new Random(1).nextBytes(content);
    String location = Files.write(folder.resolve("data"), content).toString();
    FileEntry version = LocalFileIo.INSTANCE.find(location).orElseThrow();
    cache = Files.createDirectory(folder.resolve("cache"));
    file = new RemoteFile(LocalFileIo.INSTANCE, version, new RangeCache(cache, LIMIT), () -> {});
  }

  private List<Path> cached() throws IOException {
    try (Stream<Path> all = Files.walk(cache)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  private void assertRandomReads(int seed) throws IOException {
    Random random = new Random(seed);
    for (int round = 0; round < 40; round++) {
      List<ByteRange> ranges = new ArrayList<>();
      for (int i = random.nextInt(5); i >= 0; i--) {
        ranges.add(new ByteRange(random.nextInt(2 << 20), random.nextInt(1 << random.nextInt(19))));
      }
      List<byte[]> read = file.read(ranges);
      for (int i = 0; i < ranges.size(); i++) {
        ByteRange range = ranges.get(i);
        assertThat(
                Arrays.mismatch(
                    read.get(i),
                    Arrays.copyOfRange(content, (int) range.offset(), (int) range.end())))
            .isEqualTo(-1);
      }
    }
  }

  @Test
  void readersGetTheFilesBytesWhileTheyEvictEachOthersParts() throws IOException {
    Path theirs = Files.writeString(cache.resolve("1-1-1"), "not the cache's");

    Requests.map(
        List.of(1, 2, 3, 4),
        seed -> {
          assertRandomReads(seed);
          return true;
        });

    assertThat(cached().stream().mapToLong(part -> part.toFile().length()).sum())
        .isBetween(1000L, (long) LIMIT);
    assertThat(theirs).exists();
    Path copy = Files.createFile(folder.resolve("copy"));
    file.copyTo(copy);
    assertThat(Files.mismatch(copy, folder.resolve("data"))).isEqualTo(-1);
  }

  @Test
  void aPartThatAPowerCutLeftAsZerosIsFetchedAgain() throws IOException {
    assertRandomReads(1);
    for (Path part : cached()) {
      Files.write(part, new byte[(int) Files.size(part)]);
    }

    assertRandomReads(1);
  }

  @Test
  void onlyCachedBytesOutliveTheirVersion() throws IOException {
    byte[] before = file.read(100, 1000);
    Files.write(folder.resolve("data"), new byte[content.length + 1]);

    assertThat(file.read(100, 1000)).isEqualTo(before);
    assertThatThrownBy(() -> file.read(100, 1001)).hasMessageContaining("was changed or removed");
    assertThatThrownBy(() -> file.read(content.length - 1, 2)).isInstanceOf(EOFException.class);
  }

  @Test
  void readingAheadStaysWithinItsWindowAndDiscardsWhatIsLeft() throws Exception {
    AtomicInteger started = new AtomicInteger();
    List<Integer> discarded = new CopyOnWriteArrayList<>();
    List<ReadAhead.Item<Integer>> items =
        IntStream.range(0, 100)
            .mapToObj(
                i ->
                    new ReadAhead.Item<>(
                        10,
                        () -> {
                          started.incrementAndGet();
                          return i;
                        }))
            .toList();

    try (ReadAhead<Integer> ahead = new ReadAhead<>(items, 30, discarded::add)) {
      assertThat(List.of(ahead.take(0), ahead.take(1), ahead.take(0))).containsExactly(0, 1, 0);
    }

    for (int waited = 0; waited < 1000 && discarded.size() < 3; waited++) {
      Thread.sleep(10);
    }
    assertThat(discarded).containsExactlyInAnyOrder(2, 3, 4);
    assertThat(started).hasValue(6);
  }
}
