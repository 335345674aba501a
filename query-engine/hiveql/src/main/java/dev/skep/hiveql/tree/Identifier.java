package dev.skep.hiveql.tree;

import dev.skep.hiveql.Position;

/** A name in lower case, with its place. */
public record Identifier(Position position, String name) implements Node {}
