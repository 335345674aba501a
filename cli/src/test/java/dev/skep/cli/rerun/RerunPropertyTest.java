package dev.skep.cli.rerun;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** After any history, {@code backfill} and {@code refresh} give what a fresh backfill would. */
class RerunPropertyTest {
  private static final int KINDS_AT_ONCE = 3;
  private static final int STEPS = 8;

  /** Any seven consecutive seeds cover every kind of write. */
  static IntStream seeds() {
    int first = Integer.getInteger("skep.firstHistory", 0);
    return IntStream.range(first, first + Integer.getInteger("skep.histories", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theWarehouseEqualsAFreshBackfill(int seed, @TempDir Path used, @TempDir Path unused)
      throws Exception {
    // Neighbouring seeds would begin with nearly the same numbers.
    Random random = new Random(new SplittableRandom(seed).nextLong());
    WriteKind[] all = WriteKind.values();
    List<WriteKind> kinds =
        IntStream.range(0, KINDS_AT_ONCE)
            .mapToObj(i -> all[(seed * KINDS_AT_ONCE + i) % all.length])
            .toList();
    RandomHistory history = new RandomHistory(random, kinds, used);
    if (random.nextInt(4) > 0) {
      history.backfill(history.project()).succeeded();
    }
    for (int step = 0; step < STEPS; step++) {
      history.step();
    }
    assertThat(history.backfill(history.project()).status())
        .as("backfill after%n%s", history)
        .isZero();
    assertThat(history.skep(history.project(), "refresh").status())
        .as("refresh after%n%s", history)
        .isZero();

    SkepProject fresh = history.copyTo(unused);
    history.backfill(fresh).succeeded();
    assertThat(history.contents(history.project()))
        .as("after%n%s", history)
        .containsExactlyEntriesOf(history.contents(fresh));
    assertThat(history.project().skep("refresh", "--dry-run").out())
        .as("after%n%s", history)
        .contains("Nothing is stale");
  }
}
