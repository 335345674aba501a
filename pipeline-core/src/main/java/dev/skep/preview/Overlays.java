package dev.skep.preview;

import dev.skep.engine.QueryEngine;

/** Implemented by a {@link QueryEngine} that can read tables which it must never change. */
public interface Overlays {
  /**
   * An engine that reads each partition from {@code base} until it has written its own, which goes
   * to this engine's warehouse. It replaces this engine. The caller still closes {@code base}.
   */
  QueryEngine over(QueryEngine base);

  /**
   * An engine that reads this one's tables, and whose writes last only until it is closed.
   *
   * @param runsTransforms whether the scripts of TRANSFORM may run, whose effects are unknown
   */
  Preview preview(Baseline baseline, boolean runsTransforms);
}
