package dev.skep.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Accepts connections on loopback, and pairs each with a new one to a server there. */
final class LoopbackListener implements AutoCloseable {
  @FunctionalInterface
  interface Conversation {
    void between(Socket client, Socket server) throws IOException, InterruptedException;
  }

  private final ServerSocket listener = new ServerSocket(0, 256, InetAddress.getLoopbackAddress());

  LoopbackListener(int serverPort, Conversation conversation) throws IOException {
    inBackground(
        () -> {
          try {
            while (true) {
              Socket client = listener.accept();
              inBackground(() -> serve(client, serverPort, conversation));
            }
          } catch (IOException closed) {
            // No more clients.
          }
        });
  }

  private static void serve(Socket client, int serverPort, Conversation conversation) {
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      conversation.between(client, server);
    } catch (IOException | InterruptedException ended) {
      // Both sides are closed, as either would be by the other.
    }
  }

  static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "loopback-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
