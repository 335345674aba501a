package dev.skep.formats.value;

import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;
import java.util.stream.Stream;

/** The short names of a zone's standard and summer time, such as CST and CDT. */
record ZoneNames(ZoneId zone, String standard, String summer) {
  static ZoneNames of(ZoneId zone) {
    TimeZone named = TimeZone.getTimeZone(zone);
    return new ZoneNames(
        zone,
        named.getDisplayName(false, TimeZone.SHORT, Locale.US),
        named.getDisplayName(true, TimeZone.SHORT, Locale.US));
  }

  /** The name of this zone that the text has as a word. */
  Optional<String> in(String text) {
    return Stream.of(text.split("[^A-Za-z]+"))
        .filter(word -> word.equalsIgnoreCase(standard) || word.equalsIgnoreCase(summer))
        .findFirst();
  }

  /** In the hour that comes twice, the name tells which is meant. */
  OffsetDateTime resolve(LocalDateTime time, String name) {
    ZonedDateTime zoned = time.atZone(zone);
    return (name.equalsIgnoreCase(standard) ? zoned.withLaterOffsetAtOverlap() : zoned)
        .toOffsetDateTime();
  }
}
