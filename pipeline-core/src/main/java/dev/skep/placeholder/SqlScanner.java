package dev.skep.placeholder;

/** Walks forward through SQL, knowing only whether it is in code, a string or a comment. */
final class SqlScanner {
  enum Place {
    /** Or a quoted name, where only plain values are safe too. */
    CODE,
    STRING,
    AFTER_BACKSLASH,
    COMMENT
  }

  private final String text;
  private final String stringQuotes;
  private final boolean backslashEscapes;
  private int index;

  /** What ends the present string, name or comment; empty in code. */
  private String closer = "";

  private SqlScanner(String text, String stringQuotes, boolean backslashEscapes) {
    this.text = text;
    this.stringQuotes = stringQuotes;
    this.backslashEscapes = backslashEscapes;
  }

  static SqlScanner hive(String text) {
    return new SqlScanner(text, "'\"", true);
  }

  static SqlScanner foreign(String text, boolean backslashEscapes) {
    return new SqlScanner(text, "'", backslashEscapes);
  }

  Place placeOf(int offset) {
    while (index < offset) {
      step();
    }
    if (inString()) {
      return index > offset ? Place.AFTER_BACKSLASH : Place.STRING;
    }
    return closer.equals("\n") || closer.equals("*/") ? Place.COMMENT : Place.CODE;
  }

  /** Passes over a placeholder, whose own quotes and dashes are not SQL. */
  void skipTo(int offset) {
    index = offset;
  }

  private boolean inString() {
    return closer.length() == 1 && stringQuotes.contains(closer);
  }

  private void step() {
    char c = text.charAt(index);
    if (closer.isEmpty()) {
      if (text.startsWith("--", index)) {
        closer = "\n";
      } else if (text.startsWith("/*", index) && !text.startsWith("/*+", index)) {
        closer = "*/";
        index++;
      } else if (c == '\'' || c == '"' || c == '`') {
        closer = String.valueOf(c);
      }
      index++;
    } else if (c == '\\' && backslashEscapes && inString()) {
      index += 2;
    } else if (text.startsWith(closer, index)) {
      index += closer.length();
      closer = "";
    } else {
      index++;
    }
  }
}
