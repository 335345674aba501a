package dev.skep.monitoring.alert;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** Delivers messages to one channel. */
interface Sender {
  /** How long a connection, or an answer, may take. */
  Duration PATIENCE = Duration.ofSeconds(10);

  /** An e-mail address that did not get the message. */
  record Refusal(String address, String reason, boolean temporary) {}

  /**
   * @param reachedAny false if every address refused, or none was to be tried
   */
  record Receipt(boolean reachedAny, List<Refusal> refusals) {
    static final Receipt ACCEPTED = new Receipt(true, List.of());
  }

  /** A refusal by a service that says how long it wants to be left alone. */
  final class RetryLater extends IOException {
    private static final long serialVersionUID = 1;

    final Duration pause;

    RetryLater(String reason, Duration pause) {
      super(reason);
      this.pause = pause;
    }
  }

  /**
   * Returns once the service has answered.
   *
   * @param addresses which of an e-mail channel's addresses to try
   */
  Receipt send(Digest message, Predicate<String> addresses)
      throws IOException, InterruptedException;
}
