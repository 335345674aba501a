package dev.skep.yaml;

import dev.skep.hiveql.Position;

/** A value and where the user wrote it. */
public record Located<T>(T value, Position position) {
  public DefinitionException error(String reason) {
    return new DefinitionException(position, reason);
  }
}
