package dev.skep.hiveql;

/** The order of strings in queries, in the store's keys and in files' statistics. */
public final class CodePoints {
  private CodePoints() {}

  /** Compares by code point, which is the order of UTF-8's bytes, unlike String's own. */
  public static int compare(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return left.length() - right.length();
  }
}
