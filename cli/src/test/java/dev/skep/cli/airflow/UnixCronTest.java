package dev.skep.cli.airflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.pipeline.Cron;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnixCronTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0 2 * * 1-5|0 2 * * 1-5",
        "0 30 2 ? * 2-6|30 2 * * 1-5",
        "0 0 3 ? * 1,7 *|0 3 * * 0,6",
        "0 0 3 ? * 6#2|0 3 * * 5#2",
        "0 0 3 L * ?|0 3 L * *",
        "@annually|@yearly",
        "@Midnight|@daily"
      })
  void keepsTheDays(String schedule, String unix) {
    assertThat(UnixCron.of(Cron.parse(schedule))).isEqualTo(unix);
  }

  @Test
  void refusesWhatAirflowLacks() {
    assertThatThrownBy(() -> UnixCron.of(Cron.parse("0 0 3 15W * ?")))
        .hasMessageContaining("cannot express");
  }
}
