package dev.skep.cli.pipeline;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Runs on from wherever it is set. */
final class SetClock extends Clock {
  private volatile Duration offset = Duration.ZERO;

  SetClock(String instant) {
    set(instant);
  }

  void set(Instant instant) {
    offset = Duration.between(Instant.now(), instant);
  }

  void set(String instant) {
    set(Instant.parse(instant));
  }

  @Override
  public Instant instant() {
    return Instant.now().plus(offset);
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    return Clock.offset(Clock.system(zone), offset);
  }
}
