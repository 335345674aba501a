package dev.skep.hiveql;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Suggests the name that a user probably meant. */
public final class Spelling {
  private Spelling() {}

  /** A sentence with a leading space to end a message with, or nothing if no name is near. */
  public static String didYouMean(String typed, Collection<String> known) {
    int allowed = Math.min(3, Math.max(1, typed.length() / 3));
    return known.stream()
        .filter(name -> distance(typed, name) <= allowed)
        .min(Comparator.<String>comparingInt(name -> distance(typed, name)).thenComparing(n -> n))
        .map(name -> " Did you mean " + name + "?")
        .orElse("");
  }

  private static int distance(String left, String right) {
    return new DamerauLevenshteinDistance()
        .apply(left.toLowerCase(Locale.ROOT), right.toLowerCase(Locale.ROOT));
  }
}
