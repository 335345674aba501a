package dev.skep.server;

/**
 * A part of {@code skep serve}, such as HTTP or alerts, found by {@link java.util.ServiceLoader}.
 */
public interface ServerPlugin {
  /** What a started plugin leaves to be stopped. */
  interface Running extends AutoCloseable {
    @Override
    void close();
  }

  /**
   * Called before anything is scheduled. If it throws, the server does not start. The result is
   * closed after the last task has ended.
   */
  Running start(ServerContext server);
}
