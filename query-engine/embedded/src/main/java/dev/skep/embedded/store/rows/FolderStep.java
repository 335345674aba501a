package dev.skep.embedded.store.rows;

/**
 * A change to a table's folders that follows a commit. It stays in the store until it is done, so
 * after a crash it may be done twice. {@code source} and {@code target} are addresses.
 */
public record FolderStep(long table, Action action, String source, String target) {
  /** What to do. */
  public enum Action {
    /** Create the target folder. */
    CREATE,
    /** Link the source as the target, unless that exists. */
    LINK,
    /** Rename the source, if it is still there, over the target. */
    PUBLISH,
    /** Complete the upload to the target, whose ticket is the source. */
    COMPLETE,
    /** Send the source if its upload expired before it was completed. Then delete the source. */
    CONFIRM,
    /** Rename the source, unless the target exists. */
    SET_ASIDE,
    /** Delete the target if the source is a copy of it. */
    UNLINK,
    /** Delete the target folder, and its parents below the source, while they hold no file. */
    PRUNE
  }
}
