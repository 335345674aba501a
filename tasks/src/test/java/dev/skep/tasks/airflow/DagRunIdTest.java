package dev.skep.tasks.airflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DagRunIdTest {
  /** A retry after an upgrade must find the run that its first attempt started. */
  @Test
  void anAsciiNameIsSpelledOut() {
    assertThat(DagRunId.of("sales", "to-bi.2", "2021-03-01", 7))
        .isEqualTo("skep__sales__to-bi.2__2021-03-01__7");
  }

  @Test
  void namesThatDifferOnlyOutsideAsciiGetTheirOwnValidIds() {
    String stem = "表".repeat(99);
    assertThat(
            Stream.of("订单", "用户", "__", stem + "一", stem + "二")
                .map(task -> DagRunId.of("p".repeat(100), task, "2021-03-01", 7)))
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("[A-Za-z0-9_.~:+-]{1,250}"));
  }
}
