package dev.skep.servers;

import java.nio.file.Path;

/** A running HiveServer2 or Spark Connect server, with an empty warehouse of its own. */
public interface ClusterServer extends AutoCloseable {
  long pid();

  int port();

  /** The engine's {@code url} for this server, or for a relay to it on another loopback port. */
  String url(int port);

  /** The server's scratch folder, which holds its logs and {@code warehouse/}. */
  Path folder();

  @Override
  void close();
}
