package dev.skep.engine;

import dev.skep.store.Handle;

/**
 * Work on the store that stands or falls with a commit: checking a lease, recording an attempt. The
 * embedded engine calls it inside the store transaction that publishes, even with nothing written.
 */
@FunctionalInterface
public interface CommitHook {
  CommitHook NONE = (store, activity) -> {};

  /** Throw to prevent the commit. */
  void beforeCommit(Handle store, Activity activity);
}
