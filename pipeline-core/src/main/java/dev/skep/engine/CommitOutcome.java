package dev.skep.engine;

/** How a commit ended. */
public sealed interface CommitOutcome {
  record Committed() implements CommitOutcome {}

  /** Another writer changed a target first. Nothing was published, and a retry is safe. */
  record Conflict(String reason) implements CommitOutcome {}

  /** The answer was lost. Nothing was deleted; find out what happened before any retry. */
  record Unknown(String reason) implements CommitOutcome {}
}
