package dev.skep.attempt;

import java.util.concurrent.ThreadFactory;

/** Makes threads that never keep a process alive. */
public final class Threads {
  /** Room for the deepest HiveQL that the parser admits. */
  private static final long STACK_BYTES = 16 << 20;

  private Threads() {}

  public static ThreadFactory daemons(String name) {
    return work -> {
      Thread thread = new Thread(null, work, name, STACK_BYTES);
      thread.setDaemon(true);
      return thread;
    };
  }
}
