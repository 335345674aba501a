package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;

/** STORED AS. */
public sealed interface StoredAs extends Node {
  /** As {@code textfile} or {@code orc}, in lower case. The name is not checked. */
  record Named(Position position, String name) implements StoredAs {}

  record Classes(Position position, String inputFormat, String outputFormat) implements StoredAs {}
}
