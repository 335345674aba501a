package dev.skep.embedded.storage;

import dev.skep.embedded.expression.TextValue;

/**
 * A value of a STRING data column, which a scan gives as one more column.
 *
 * @param name has a colon, as no table's column can
 */
public record DerivedColumn(String name, String source, TextValue value) {}
