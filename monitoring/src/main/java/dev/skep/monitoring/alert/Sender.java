package dev.skep.monitoring.alert;

import java.io.IOException;
import java.time.Duration;

/** Delivers alerts to one channel. */
interface Sender {
  /** How long a connection, or an answer, may take. */
  Duration PATIENCE = Duration.ofSeconds(10);

  /** Returns once the service has accepted it. */
  void send(Alert alert) throws IOException, InterruptedException;
}
