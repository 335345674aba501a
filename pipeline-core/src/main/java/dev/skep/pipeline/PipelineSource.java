package dev.skep.pipeline;

import dev.skep.placeholder.Secrets;
import dev.skep.placeholder.TypedSecrets;
import dev.skep.yaml.DefinitionException;
import dev.skep.yaml.YamlReader;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A pipeline's file as it was read, with its secrets unresolved. The ledger keeps it for each run,
 * less the secrets that are typed into it.
 *
 * @param file how messages name it
 */
public record PipelineSource(String name, String file, String text) {
  private static final Pattern LINE = Pattern.compile("\\S.*");

  /** A mask, but not in a comment or in a row of stars. */
  private static final Pattern MASKED = Pattern.compile("^(?!#|--).*(?<![*/])\\*{3}(?!\\*)");

  public PipelineSource withoutPasswords() {
    return withLines(masking());
  }

  private UnaryOperator<String> masking() {
    TypedSecrets secrets = typedSecrets();
    return line -> Secrets.maskTypedPasswords(secrets.mask(line));
  }

  private TypedSecrets typedSecrets() {
    try {
      return TypedSecrets.in(YamlReader.parse(text, file));
    } catch (DefinitionException broken) {
      return TypedSecrets.inBrokenYaml(text);
    }
  }

  /**
   * Undoes {@link #withoutPasswords} on the lines that the file still has, whatever their place.
   *
   * @throws DefinitionException if a line that held a secret is no longer there
   */
  public PipelineSource withPasswordsOf(String present) {
    UnaryOperator<String> masking = new PipelineSource(name, file, present).masking();
    Map<String, Queue<String>> typed = new HashMap<>();
    for (Matcher line = LINE.matcher(present); line.find(); ) {
      typed
          .computeIfAbsent(masking.apply(line.group()), masked -> new ArrayDeque<>())
          .add(line.group());
    }
    return withLines(
        line -> {
          Queue<String> lines = typed.get(line);
          if (lines != null && !lines.isEmpty()) {
            return lines.remove();
          } else if (MASKED.matcher(line).find()) {
            throw new DefinitionException(
                file
                    + " has changed since the run was asked for, in a line with a secret, which Skep does not store: '"
                    + line
                    + "'. Start the run again.");
          }
          return line;
        });
  }

  private PipelineSource withLines(UnaryOperator<String> change) {
    return new PipelineSource(
        name,
        file,
        LINE.matcher(text)
            .replaceAll(line -> Matcher.quoteReplacement(change.apply(line.group()))));
  }
}
