package dev.skep.embedded.storage;

import dev.skep.embedded.expression.TextValue;

/** A value of a STRING data column, which a scan gives as one more column. */
public record DerivedColumn(String alias, String source, TextValue value) {}
