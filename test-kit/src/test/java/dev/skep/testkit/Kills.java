package dev.skep.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.servers.StepRelay;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Kills a real process at one step of its work on servers. */
public final class Kills {
  private static final int KILLED = 128 + 9;

  private Kills() {}

  /**
   * Runs a JVM, and sends it SIGKILL at a step that is counted from 1 over all the relays.
   *
   * @param scratch takes the native libraries that a killed JVM cannot delete
   * @return false if it had fewer steps, and succeeded
   */
  public static boolean atStep(int step, List<StepRelay> relays, ProcessBuilder java, Path scratch)
      throws IOException, InterruptedException {
    java.command().add(1, "-Djava.io.tmpdir=" + scratch);
    java.command().add(1, "-Dskep.checkout=" + Checkout.ROOT);
    java.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    Process process = java.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    AtomicInteger left = new AtomicInteger(step);
    try {
      for (StepRelay relay : relays) {
        relay.atEachStep(
            () -> {
              if (left.decrementAndGet() > 0) {
                return true;
              }
              process.destroyForcibly().onExit().join();
              return false;
            });
      }
      int status = process.waitFor();
      assertThat(status).as("exit status").isIn(0, KILLED);
      return status == KILLED;
    } finally {
      process.destroyForcibly();
      relays.forEach(relay -> relay.atEachStep(() -> true));
    }
  }
}
