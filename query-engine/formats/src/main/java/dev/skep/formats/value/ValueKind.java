package dev.skep.formats.value;

import java.util.regex.Pattern;

/** What a cell looks like at a glance: enough to compare the shapes of rows, but not to read it. */
public enum ValueKind {
  /** Nothing, or a word for a missing value. */
  BLANK,
  NUMBER,
  TIME,
  TEXT;

  private static final Pattern TIME_MARKS = Pattern.compile("\\d[-/:.年]\\d+[-/:.月]\\d|\\d:\\d\\d");
  private static final Pattern CLOCK_WORDS =
      Pattern.compile("\\d[-\\d/:.,+ TZ年月日]+(?: ?(?:[AP]M|UTC|GMT))?");

  private static final Pattern NAMED_MONTH =
      Pattern.compile(
          "(?i)(\\d\\d?[- /.]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[- /.]*\\d[-\\d/:, ]+([AP]M)?");

  public static ValueKind of(String cell) {
    String text = cell.strip();
    boolean digits = false;
    boolean letters = false;
    for (int i = 0; i < text.length(); i++) {
      digits |= Character.isDigit(text.charAt(i));
      letters |= Character.isLetter(text.charAt(i));
    }
    if (!digits) {
      return NullValues.isNullOutsideText(text) || NullValues.isCommonMarker(text) ? BLANK : TEXT;
    } else if (letters && !CLOCK_WORDS.matcher(text).matches()) {
      return NAMED_MONTH.matcher(text).matches() ? TIME : isMoney(text) ? NUMBER : TEXT;
    }
    return TIME_MARKS.matcher(text).find() && !text.matches("-?\\d{1,3}(\\.\\d{3})+(,\\d+)?")
        ? TIME
        : letters ? TEXT : NUMBER;
  }

  private static boolean isMoney(String text) {
    Quantity quantity = Quantity.of(text);
    // Without a space or decimals, as in ALL1, it is more likely a code.
    return !quantity.unit().isEmpty()
        && !text.matches("[A-Z]+\\d+|\\d+[A-Z]+")
        && !NumberText.of(quantity.number()).isNoNumber();
  }

  public boolean isFigure() {
    return this == NUMBER || this == TIME;
  }
}
