package dev.skep.embedded.function.regex;

import java.util.Optional;
import java.util.Set;

/**
 * A Java pattern in the syntax of RE2, DuckDB's engine.
 *
 * @param literal the one string that it matches, if it is no more than that
 * @param matchesEmpty whether a match can be empty; the engines step differently after such a match
 * @param once whether it is anchored at the start of the text, and so matches at most once
 * @param anchored whether it looks at the text around a position
 * @param optionalGroups the groups that a match can leave out, which RE2 reports as empty
 * @param hazards the texts on which RE2 would answer differently
 */
record Re2Pattern(
    String syntax,
    Optional<String> literal,
    boolean matchesEmpty,
    boolean once,
    boolean anchored,
    int groups,
    Set<Integer> optionalGroups,
    Set<Hazard> hazards) {

  enum Hazard {
    /** Java's {@code $} also matches before a final line terminator. */
    FINAL_LINE_END,
    /** Java's {@code \b} knows the letters of all scripts. */
    NON_ASCII,
    /** RE2's {@code (?i)} takes the Kelvin sign for k and the long s for s. */
    ASCII_LOOKALIKE
  }
}
