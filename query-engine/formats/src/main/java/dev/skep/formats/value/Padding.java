package dev.skep.formats.value;

/** The spaces and tabs around a cell. */
public final class Padding {
  private Padding() {}

  /** Where the cell's content starts; {@code to} if it has none. */
  public static int skip(byte[] bytes, int from, int to) {
    while (from < to && (bytes[from] == ' ' || bytes[from] == '\t')) {
      from++;
    }
    return from;
  }

  /** Where the cell's content ends. */
  public static int skipBack(byte[] bytes, int from, int to) {
    while (to > from && (bytes[to - 1] == ' ' || bytes[to - 1] == '\t')) {
      to--;
    }
    return to;
  }

  /** Whether it holds only spaces, of any kind. */
  public static boolean isBlank(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!Character.isWhitespace(text.charAt(i)) && !Character.isSpaceChar(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }
}
