package dev.skep.cluster.client;

import java.util.OptionalDouble;

/** What a client tells of a statement while it runs. */
public interface Job {
  /** A figure of one statement. */
  enum Figure {
    ROWS_READ,
    BYTES_READ,
    PEAK_MEMORY_BYTES,
    SPILLED_BYTES,
    REDUCERS
  }

  /** Says how to stop it. That runs on another thread, at once if it is already unwanted. */
  void onCancel(Runnable stop);

  /** The cluster is at work on it, rather than keeping it in a queue. */
  void advanced(OptionalDouble fraction);

  /** Whether its figures are worth a further request. */
  boolean measured();

  void record(Figure figure, long value);
}
