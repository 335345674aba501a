package dev.skep.monitoring.alert;

import dev.skep.ledger.Event;
import dev.skep.monitoring.Cached;
import dev.skep.monitoring.ServerSettings;
import dev.skep.project.Project;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Empties one channel's part of the outbox. */
final class Courier {
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(30);

  /** Older news would only mislead. */
  private static final Duration OLDEST = Duration.ofDays(1);

  private final Project project;
  private final AlertSettings settings;
  private final Outbox outbox;
  private final String name;
  private final Consumer<String> console;
  private final Cached<Sender> sender = new Cached<>();

  Courier(
      Project project,
      AlertSettings settings,
      Outbox outbox,
      String name,
      Consumer<String> console) {
    this.project = project;
    this.settings = settings;
    this.outbox = outbox;
    this.name = name;
    this.console = console;
  }

  /**
   * Tries the oldest alert, if it is due. Gives the time until there is more to do, if there is
   * any.
   */
  Optional<Duration> step() throws InterruptedException {
    Optional<Outbox.Delivery> next = outbox.next(name);
    if (next.isEmpty()) {
      return Optional.empty();
    }
    Instant now = project.clock().instant();
    if (next.get().dueAt().isAfter(now)) {
      return Optional.of(Duration.between(now, next.get().dueAt()));
    }
    if (outbox.claim(next.get())) {
      Optional<Event> event =
          outbox.event(next.get()).filter(found -> found.time().plus(OLDEST).isAfter(now));
      if (event.isPresent()) {
        deliver(next.get(), event.get());
      } else {
        outbox.remove(next.get());
      }
    }
    return Optional.of(Duration.ZERO);
  }

  private void deliver(Outbox.Delivery delivery, Event event) throws InterruptedException {
    try {
      Optional<String> link =
          ServerSettings.of(project).url().map(url -> url + "/#/runs/" + event.runId());
      sender.get(name, this::newSender).send(new Alert(event, link));
    } catch (IOException | RuntimeException e) {
      failed(
          delivery, event, e.getMessage() == null ? e.getClass().getSimpleName() : e.getMessage());
      return;
    }
    outbox.remove(delivery);
  }

  private void failed(Outbox.Delivery delivery, Event event, String reason) {
    String what =
        "warning: The alert on %s %s did not reach '%s'"
            .formatted(event.pipeline(), event.dt(), name);
    if (delivery.tries() >= settings.retries()) {
      outbox.remove(delivery);
      console.accept(what + ", and is given up. " + reason);
    } else {
      Duration pause =
          Collections.min(
              List.of(
                  settings.retryDelay().multipliedBy(1L << Math.min(delivery.tries(), 20)),
                  LONGEST_PAUSE));
      outbox.postpone(delivery, pause);
      if (delivery.tries() == 0) {
        console.accept(what + ", and will be tried again. " + reason);
      }
    }
  }

  /** Mail and HTTP classes load only here. */
  private Sender newSender() {
    AlertSettings.Channel channel = Objects.requireNonNull(settings.channels().get(name));
    return channel.type() == AlertSettings.Type.EMAIL
        ? new EmailSender(project, settings.smtp().orElseThrow(), channel.to())
        : new WebhookSender(project, channel);
  }
}
