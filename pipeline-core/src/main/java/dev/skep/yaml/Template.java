package dev.skep.yaml;

import dev.skep.hiveql.Position;
import dev.skep.hiveql.SqlText;

/**
 * Text that may hold placeholders, as the user wrote it. A {@link dev.skep.task.Scope} fills them
 * in.
 *
 * @param source the text, with the position of each character
 */
public record Template(SqlText source) {
  public String text() {
    return source.text();
  }

  public Position position() {
    return source.positionOf(0);
  }

  public DefinitionException error(String reason) {
    return new DefinitionException(position(), reason);
  }

  @Override
  public String toString() {
    return text();
  }
}
