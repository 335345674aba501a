package dev.skep.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.period.Partitioning;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

  private static List<String> fires(String text, String after, int count) {
    Cron cron = Cron.parse(text);
    return new Schedule(
            cron, Partitioning.of(cron.grain(), NEW_YORK), 1, Optional.empty(), Optional.empty())
        .after(LocalDateTime.parse(after).atZone(NEW_YORK).toInstant())
        .limit(count)
        .map(fire -> fire.time().atZone(NEW_YORK).toOffsetDateTime() + " " + fire.period())
        .toList();
  }

  @Test
  void aSkippedTimeStillFiresEvenWhenAskedJustAfterTheJump() {
    assertThat(fires("30 2 * * *", "2021-03-14T03:10", 2))
        .containsExactly("2021-03-14T03:30-04:00 2021-03-13", "2021-03-15T02:30-04:00 2021-03-14");
  }

  @Test
  void aRepeatedTimeFiresOnce() {
    assertThat(fires("30 1 * * *", "2021-11-07T00:00", 2))
        .containsExactly("2021-11-07T01:30-04:00 2021-11-06", "2021-11-08T01:30-05:00 2021-11-07");
    assertThat(fires("@hourly", "2021-11-07T00:30", 2))
        .containsExactly(
            "2021-11-07T01:00-04:00 2021-11-07-00", "2021-11-07T02:00-05:00 2021-11-07-01");
  }

  @Test
  void unixAndQuartzNumberTheWeekDifferently() {
    assertThat(fires("0 2 * * 1", "2021-02-20T00:00", 1))
        .containsExactly("2021-02-22T02:00-05:00 2021-02-21");
    assertThat(fires("0 0 2 ? * 1", "2021-02-20T00:00", 1))
        .containsExactly("2021-02-21T02:00-05:00 2021-02-20");
    assertThat(fires("0 2 * * fri-7", "2021-02-20T12:00", 2))
        .containsExactly("2021-02-21T02:00-05:00 2021-02-20", "2021-02-26T02:00-05:00 2021-02-25");
  }

  @Test
  void eitherDayFieldOfUnixCronMayMatch() {
    assertThat(fires("0 2 24 * MON", "2021-02-20T00:00", 2))
        .containsExactly("2021-02-22T02:00-05:00 2021-02-21", "2021-02-24T02:00-05:00 2021-02-23");
  }

  @Test
  void theGrainFollowsTheSchedule() {
    assertThat(fires("@monthly", "2021-02-20T00:00", 1))
        .containsExactly("2021-03-01T00:00-05:00 2021-02");
    assertThat(fires("*/5 * * * *", "2021-02-20T00:00", 2))
        .containsExactly(
            "2021-02-20T00:05-05:00 2021-02-19-23", "2021-02-20T01:00-05:00 2021-02-20-00");
  }

  @Test
  void namesMeanTheirNumbersEvenBeforeAStep() {
    Map.of(
            "0 0 1 JAN-DEC/3 *", "0 0 1 1,4,7,10 *",
            "0 0 1 feb/6 *", "0 0 1 2,8 *",
            "0 0 1 NOV-FEB/2 *", "0 0 1 1,11 *",
            "0 0 1 February-April,Sept *", "0 0 1 2,3,4,9 *",
            "0 0 0 1 JAN-DEC/3 ?", "0 0 1 1,4,7,10 *",
            "0 0 0 ? * MON-FRI/2", "0 0 * * 1,3,5",
            "0 0 0 ? * FRIL", "0 0 0 ? * 6L",
            "0 0 0 ? * SUN#2", "0 0 0 ? * 1#2")
        .forEach(ScheduleTest::assertSameFires);
  }

  @Test
  void aStepMayBeAsLongAsItsField() {
    Map.of(
            "0 */24 * * *", "@daily",
            "0 0 2/24 * * ?", "0 2 * * *",
            "*/60 * * * *", "@hourly",
            "0 0 1 */12 *", "@annually")
        .forEach(ScheduleTest::assertSameFires);
  }

  private static void assertSameFires(String text, String plain) {
    assertThat(fires(text, "2021-02-20T00:00", 8))
        .as(text)
        .isEqualTo(fires(plain, "2021-02-20T00:00", 8));
  }

  @Test
  void refusesWhatIsNoSchedule() {
    for (String text :
        List.of(
            "daily",
            "60 2 * * *",
            "0 2 30 2 *",
            "0 2 * * 8",
            "0 25 * * *",
            "* * *",
            "0 */48 * * *",
            "0 0 1 JANX *",
            "*/0 * * * *")) {
      assertThatThrownBy(() -> Cron.parse(text)).as(text).hasMessageContaining("is not a schedule");
    }
  }
}
