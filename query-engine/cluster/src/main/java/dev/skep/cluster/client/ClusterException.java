package dev.skep.cluster.client;

import org.jspecify.annotations.Nullable;

/** A call to a cluster failed. The message is the cluster's own, without its stack trace. */
public final class ClusterException extends RuntimeException {
  public enum Kind {
    /** A table, or its database, does not exist. */
    NO_TABLE,
    /** The statement was refused before it ran. */
    REFUSED,
    /** It failed on a value. */
    DATA,
    /** It failed while it ran, for any other reason. */
    FAILED,
    /** No answer came, so the statement may or may not have had its effect. */
    NO_ANSWER
  }

  private final Kind kind;

  public ClusterException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
