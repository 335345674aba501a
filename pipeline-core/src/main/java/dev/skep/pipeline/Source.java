package dev.skep.pipeline;

import dev.skep.placeholder.Secrets;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A pipeline's file as it was read, with its secrets unresolved. The ledger keeps it for each run,
 * less the passwords that are typed into its URLs.
 *
 * @param file how messages name it
 */
public record Source(String name, String file, String text) {
  private static final Pattern LINE = Pattern.compile("\\S.*");

  public Source withoutPasswords() {
    return withLines(Secrets::maskTypedPasswords);
  }

  /**
   * Undoes {@link #withoutPasswords} on the lines that the file still has, whatever their place.
   */
  public Source withPasswordsOf(String present) {
    Map<String, Queue<String>> typed = new HashMap<>();
    for (Matcher line = LINE.matcher(present); line.find(); ) {
      typed
          .computeIfAbsent(Secrets.maskTypedPasswords(line.group()), masked -> new ArrayDeque<>())
          .add(line.group());
    }
    return withLines(
        line -> {
          Queue<String> lines = typed.get(line);
          return lines == null || lines.isEmpty() ? line : lines.remove();
        });
  }

  private Source withLines(UnaryOperator<String> change) {
    return new Source(
        name,
        file,
        LINE.matcher(text)
            .replaceAll(line -> Matcher.quoteReplacement(change.apply(line.group()))));
  }
}
