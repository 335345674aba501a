package dev.skep.cluster;

import dev.skep.hiveql.parser.Syntax;
import java.util.Optional;

/** Rewrites HiveQL where Spark would read it differently. */
final class SparkSyntax implements Rewrite.Rule {
  private final SessionSettings settings;

  SparkSyntax(SessionSettings settings) {
    this.settings = settings;
  }

  @Override
  public Optional<String> apply(Syntax syntax, Rewrite rewrite) {
    return Optional.empty();
  }
}
