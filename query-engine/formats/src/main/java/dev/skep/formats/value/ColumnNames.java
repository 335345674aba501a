package dev.skep.formats.value;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Columns' names as sources spell them. */
public final class ColumnNames {
  /** The most names that one message lists. */
  public static final int MAX_REPORTED = 50;

  private static final Pattern WORD_START =
      Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})");
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");

  private ColumnNames() {}

  /** What two spellings of one name share: {@code InvoiceNo} and {@code invoice no.} are equal. */
  public static String key(String name) {
    String composed = Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    StringBuilder key = new StringBuilder();
    for (int i = 0; i < composed.length(); i++) {
      char c = composed.charAt(i);
      if (Character.isLetterOrDigit(c) || isMark(c) || Character.isSurrogate(c)) {
        key.append(c);
      }
    }
    return key.toString();
  }

  private static boolean isMark(char c) {
    int type = Character.getType(c);
    return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
  }

  /**
   * Names for a source's columns, in snake case. One without a name is called by its place, as
   * {@code column_1}. Of those that match each other, all but the plainest are numbered.
   */
  public static List<String> columns(List<String> spelled) {
    List<String> names = new ArrayList<>();
    for (String name : spelled) {
      String snake = snakeCase(name);
      names.add(snake.isEmpty() ? unnamed(names.size()) : snake);
    }
    Set<String> taken = new HashSet<>();
    boolean[] kept = new boolean[names.size()];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = names.get(i).equals(spelled.get(i)) && taken.add(key(names.get(i)));
    }
    for (int i = 0; i < kept.length; i++) {
      String base = names.get(i);
      for (int number = 2; !kept[i] && !taken.add(key(names.get(i))); number++) {
        names.set(i, base + "_" + number);
      }
    }
    return names;
  }

  /** The name of a column that has none, by its position from 0. */
  public static String unnamed(int position) {
    return "column_" + (position + 1);
  }

  /** For a message. */
  public static String list(Collection<String> names) {
    return names.stream().limit(MAX_REPORTED).map(BadValue::quote).collect(Collectors.joining(", "))
        + (names.size() > MAX_REPORTED ? " and more" : "");
  }

  private static String snakeCase(String name) {
    String composed = Normalizer.normalize(name, Normalizer.Form.NFKC);
    String words =
        PUNCTUATION.matcher(WORD_START.matcher(composed).replaceAll(" ")).replaceAll(" ");
    return words.strip().replace(' ', '_').toLowerCase(Locale.ROOT);
  }
}
