package dev.skep.embedded.statement;

import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.tree.Node;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** LOCATION clauses. */
final class Locations {
  private Locations() {}

  /** An empty one, as an unset shell variable leaves, would mean the whole project. */
  static Optional<String> checked(@Nullable String location, Node node) {
    if (location != null && location.isBlank()) {
      throw node.error(Code.INVALID, "LOCATION is empty. Name a folder, or leave the clause out.");
    }
    return Optional.ofNullable(location);
  }
}
