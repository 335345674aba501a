package dev.skep.task;

import java.util.function.UnaryOperator;

/**
 * A file that a task read.
 *
 * @param location its path from the project, or its URI without a password
 * @param fingerprint changes whenever its content does
 */
public record SourceFile(String location, long bytes, String fingerprint) {
  /** With its location rewritten, as the ledger does to mask secrets. */
  public SourceFile named(UnaryOperator<String> rewrite) {
    return new SourceFile(rewrite.apply(location), bytes, fingerprint);
  }
}
