package dev.skep.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Passes bytes to a server on loopback, and lets a test stop at each step that changes something:
 * just before the server gets the request, and just before the client gets the answer.
 */
public final class StepRelay implements AutoCloseable {
  public static final Pattern S3_CHANGES = Pattern.compile("^(PUT|POST|DELETE) /");

  /** The name node's calls. */
  public static final Pattern HDFS_CHANGES =
      Pattern.compile("(create|addBlock|complete|mkdirs|rename2|delete)\\x12");

  public static final Pattern METASTORE_CHANGES =
      Pattern.compile("(?s)^.{8}(create|add|alter|drop)_");

  private final Pattern changes;
  private final LoopbackListener listener;
  private volatile BooleanSupplier proceed = () -> true;

  public StepRelay(int serverPort, Pattern changes) throws IOException {
    this.changes = changes;
    this.listener = new LoopbackListener(serverPort, this::relay);
  }

  public int port() {
    return listener.port();
  }

  /** Asks at each step. False drops the message and its connection. */
  public void atEachStep(BooleanSupplier proceed) {
    this.proceed = proceed;
  }

  private void relay(Socket client, Socket server) {
    AtomicBoolean awaited = new AtomicBoolean();
    LoopbackListener.inBackground(() -> pass(server, client, answer -> awaited.getAndSet(false)));
    pass(
        client,
        server,
        request -> {
          boolean isChange = changes.matcher(request).find();
          awaited.compareAndSet(false, isChange);
          return isChange;
        });
  }

  private void pass(Socket from, Socket to, Predicate<String> isStep) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
        String start = new String(buffer, 0, Math.min(length, 512), ISO_8859_1);
        if (isStep.test(start) && !proceed.getAsBoolean()) {
          return;
        }
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException ended) {
      // One side has gone, and the other is closed with it.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
