package dev.skep.monitoring.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.ledger.Event;
import java.util.Optional;

/** An event in words. {@code link} leads to its run. */
record Alert(Event event, Optional<String> link) {
  /** With the title and the link, this fits WeCom's 2048 bytes. */
  private static final int MAX_MESSAGE_BYTES = 1400;

  String title() {
    String task = event.task().orElse("a task");
    String what =
        switch (event.kind()) {
          case FAILURE -> "failed" + event.task().map(name -> " at " + name).orElse("");
          case TIMEOUT -> "timed out at " + task;
          case DEADLINE -> "missed its deadline";
          case RECOVERY -> "recovered";
        };
    return "[Skep] %s %s %s"
        .formatted(event.pipeline(), event.dt(), what)
        .replaceAll("\\p{Cntrl}", " ");
  }

  String body() {
    return event.message() + "\n" + pointer();
  }

  /** Title and body, short enough for a chat service. */
  String brief() {
    String message = event.message();
    byte[] bytes = message.getBytes(UTF_8);
    if (bytes.length > MAX_MESSAGE_BYTES) {
      message = new String(bytes, 0, MAX_MESSAGE_BYTES, UTF_8).replaceFirst("\uFFFD$", "") + "…";
    }
    return title() + "\n" + message + "\n" + pointer();
  }

  private String pointer() {
    return link.orElse("See: skep logs --run " + event.runId());
  }
}
