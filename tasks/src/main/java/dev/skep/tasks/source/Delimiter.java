package dev.skep.tasks.source;

import dev.skep.yaml.InvalidValueException;
import java.util.Locale;

/** The value of {@code delimiter}: the text itself, a name, or an escape as Hive writes it. */
public record Delimiter(String text) {
  private static final int MAX_LENGTH = 8;

  public static Delimiter parse(String written) {
    String text =
        switch (written.toLowerCase(Locale.ROOT)) {
          case "tab", "\\t" -> "\t";
          case "comma" -> ",";
          case "semicolon" -> ";";
          case "pipe" -> "|";
          case "space" -> " ";
          case "^a" -> "\u0001";
          default -> unescaped(written);
        };
    if (text.isEmpty() || text.length() > MAX_LENGTH || text.matches("(?s).*[\"\r\n\0].*")) {
      throw new InvalidValueException(
          "Write a delimiter as ';', tab or '\\001'. It cannot hold a quote or a line end.");
    }
    return new Delimiter(text);
  }

  private static String unescaped(String written) {
    if (written.matches("\\\\[0-3][0-7]{2}")) {
      return Character.toString(Integer.parseInt(written.substring(1), 8));
    } else if (written.matches("\\\\(x\\p{XDigit}{2}|u\\p{XDigit}{4})")) {
      return Character.toString(Integer.parseInt(written.substring(2), 16));
    }
    // YAML reads "\001" as a NUL and two digits.
    return written.matches("\0[0-7]{2}") ? unescaped("\\0" + written.substring(1)) : written;
  }
}
