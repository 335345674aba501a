package dev.skep.embedded.function.regex;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.embedded.expression.CallSite;
import dev.skep.embedded.expression.TextValue;
import dev.skep.embedded.function.callback.Literal;
import dev.skep.formats.vector.Slot;
import dev.skep.formats.vector.TextFunction;
import dev.skep.formats.vector.TextReader;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** regexp_extract and regexp_replace, where their pattern is a {@link RunPattern}. */
final class RunFunctions {
  /** A variant is the group's number or the replacement, then this, and then the pattern. */
  private static final char SEPARATOR = '$';

  private static final TextFunction EXTRACT =
      function("skep_extract", (run, group) -> extraction(run, Integer.parseInt(group)));
  private static final TextFunction REPLACE = function("skep_replace", Replacement::new);

  private RunFunctions() {}

  static Optional<Expr> extract(CallSite call, List<Expr> arguments, long group) {
    return of(call, arguments, EXTRACT, Long.toString(group));
  }

  /** For a pattern that cannot match the empty text. */
  static Optional<Expr> replace(CallSite call, List<Expr> arguments, String replacement) {
    return replacement.contains("$") || replacement.contains("\\")
        ? Optional.empty()
        : of(call, arguments, REPLACE, replacement);
  }

  private static Optional<Expr> of(
      CallSite call, List<Expr> arguments, TextFunction function, String argument) {
    return Literal.text(call, 1)
        .filter(pattern -> RunPattern.of(pattern).isPresent())
        .map(
            pattern ->
                new TextValue.Computed(function, argument + SEPARATOR + pattern)
                    .of(call, arguments));
  }

  private static TextFunction function(
      String name, BiFunction<RunPattern, String, TextReader> readers) {
    return new TextFunction(
        name,
        Primitive.STRING,
        variant -> {
          int at = variant.indexOf(SEPARATOR);
          RunPattern run = RunPattern.of(variant.substring(at + 1)).orElseThrow();
          return readers.apply(run, variant.substring(0, at));
        });
  }

  private static TextReader extraction(RunPattern run, int group) {
    return (bytes, from, to, result) -> {
      boolean found = run.find(bytes, from, to);
      result.addText(bytes, found ? run.start(group) : from, found ? run.end(group) : from);
    };
  }

  private static final class Replacement implements TextReader {
    private final RunPattern run;
    private final byte[] replacement;
    private byte[] text = new byte[64];
    private int size;

    Replacement(RunPattern run, String replacement) {
      this.run = run;
      this.replacement = replacement.getBytes(UTF_8);
    }

    @Override
    public void read(byte[] bytes, int from, int to, Slot result) {
      size = 0;
      int at = from;
      for (; run.find(bytes, at, to); at = run.end(0)) {
        append(bytes, at, run.start(0));
        append(replacement, 0, replacement.length);
      }
      append(bytes, at, to);
      result.addText(text, 0, size);
    }

    private void append(byte[] bytes, int from, int to) {
      if (from < to) {
        int end = Math.addExact(size, to - from);
        if (end > text.length) {
          text = Arrays.copyOf(text, Math.max(end, 2 * text.length));
        }
        System.arraycopy(bytes, from, text, size, to - from);
        size = end;
      }
    }
  }
}
