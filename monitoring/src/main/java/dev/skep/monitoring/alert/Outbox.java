package dev.skep.monitoring.alert;

import dev.skep.ledger.Event;
import dev.skep.ledger.Events;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.Summaries;
import dev.skep.project.Project;
import dev.skep.store.Handle;
import dev.skep.store.Migration;
import dev.skep.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The alerts that are still to be delivered, shared by all processes. A process claims one before
 * it sends it, so only a crash between sending and recording that can repeat it.
 */
final class Outbox {
  private static final List<Migration> MIGRATIONS =
      List.of(
          Migration.of(
              "CREATE TABLE alert_cursor (event_id BIGINT PRIMARY KEY)",
              """
              CREATE TABLE alert_delivery (
                channel {key} NOT NULL, event_id BIGINT NOT NULL, tries BIGINT NOT NULL, due_at BIGINT NOT NULL,
                PRIMARY KEY (channel, event_id))"""));

  private static final int BATCH = 200;

  /** Longer than any one delivery can take. */
  private static final Duration CLAIM = Duration.ofMinutes(2);

  /** {@code tries} counts those that have been begun. */
  record Delivery(String channel, long eventId, int tries, Instant dueAt) {}

  private final Store store;
  private final Events events;
  private final Clock clock;

  /** What happened before the first outbox of a store was opened is not sent. */
  Outbox(Project project, Ledger ledger) {
    store = project.store();
    events = ledger.events();
    clock = project.clock();
    store.migrate("alerts", MIGRATIONS);
    if (store.read(Outbox::cursor).isEmpty()) {
      store.update(
          handle -> {
            if (cursor(handle).isEmpty()) {
              handle.execute(
                  "INSERT INTO alert_cursor (event_id) VALUES (?)",
                  new Summaries(project).newestEventId());
            }
          });
    }
  }

  private static Optional<Long> cursor(Handle handle) {
    return handle.list("SELECT event_id FROM alert_cursor", row -> row.getLong(1)).stream()
        .findFirst();
  }

  /** Queues each new event for its audience. */
  void collect(Function<Event, List<String>> audience) {
    while (true) {
      long seen = store.read(Outbox::cursor).orElseThrow();
      Map<Long, List<String>> addressed = new LinkedHashMap<>();
      events.after(seen, BATCH).forEach(event -> addressed.put(event.id(), audience.apply(event)));
      if (addressed.isEmpty()) {
        return;
      }
      store.update(
          handle -> {
            if (handle.execute(
                    "UPDATE alert_cursor SET event_id = ? WHERE event_id = ?",
                    Collections.max(addressed.keySet()),
                    seen)
                == 1) {
              addressed.forEach(
                  (id, channels) ->
                      channels.forEach(
                          channel ->
                              handle.execute(
                                  "INSERT INTO alert_delivery (channel, event_id, tries, due_at) VALUES (?, ?, 0, 0)",
                                  channel,
                                  id)));
            }
          });
    }
  }

  /**
   * A channel's oldest alert. The others wait for it, so that a recovery never overtakes its
   * failure.
   */
  Optional<Delivery> next(String channel) {
    return store.read(
        handle ->
            handle
                .list(
                    "SELECT event_id, tries, due_at FROM alert_delivery WHERE channel = ? ORDER BY event_id LIMIT 1",
                    row ->
                        new Delivery(
                            channel,
                            row.getLong(1),
                            row.getInt(2),
                            Instant.ofEpochMilli(row.getLong(3))),
                    channel)
                .stream()
                .findFirst());
  }

  /** False if another process came first. */
  boolean claim(Delivery delivery) {
    return store.write(
        handle ->
            handle.execute(
                    "UPDATE alert_delivery SET tries = tries + 1, due_at = ? WHERE channel = ? AND event_id = ? AND tries = ?",
                    clock.instant().plus(CLAIM).toEpochMilli(),
                    delivery.channel(),
                    delivery.eventId(),
                    delivery.tries())
                == 1);
  }

  /** Empty if it has expired from the ledger. */
  Optional<Event> event(Delivery delivery) {
    return events.after(delivery.eventId() - 1, 1).stream()
        .filter(event -> event.id() == delivery.eventId())
        .findFirst();
  }

  void postpone(Delivery delivery, Duration pause) {
    store.update(
        handle ->
            handle.execute(
                "UPDATE alert_delivery SET due_at = ? WHERE channel = ? AND event_id = ?",
                clock.instant().plus(pause).toEpochMilli(),
                delivery.channel(),
                delivery.eventId()));
  }

  void remove(Delivery delivery) {
    store.update(
        handle ->
            handle.execute(
                "DELETE FROM alert_delivery WHERE channel = ? AND event_id = ?",
                delivery.channel(),
                delivery.eventId()));
  }
}
