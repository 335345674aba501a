package dev.skep.formats.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a record has under one name, where a list of one item looks like no list, as in XML. Only
 * {@link TypeGuess} takes it.
 *
 * @param items each a text that has no type, or a Map whose values are occurrences too
 */
public record Occurrences(List<@Nullable Object> items) {}
