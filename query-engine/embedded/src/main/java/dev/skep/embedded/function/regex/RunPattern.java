package dev.skep.embedded.function.regex;

import static dev.skep.formats.bytes.EightBytes.startsWith;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.formats.bytes.ByteSearch;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The commonest regular expression of a cleanup: one class, perhaps repeated, between two fixed
 * texts, such as {@code [^0-9]}, {@code \s+} or {@code id=(\d+)&}. It needs no backtracking, and a
 * search of a short field for it takes a third of RE2's time. An instance serves one thread.
 */
final class RunPattern {
  private static final String TEXT = "((?:[^\\\\\\[\\](){}.*+?^$|]|\\\\\\p{Punct})*+)";

  /** It names only ASCII, so it holds either all other characters or none. */
  private static final String CLASS =
      "(\\\\[dwsDWS]|\\[\\^?+(?:[ -~&&[^\\\\\\[\\]&]]|&(?!&)|\\\\[\\p{Punct}dwsDWStnr])++])";

  private static final Pattern SHAPE =
      Pattern.compile(TEXT + "(\\()?" + CLASS + "([+*]?)(\\))?" + TEXT);
  private static final int ASCII = 128;

  private final byte[] before;
  private final boolean[] inClass = new boolean[2 * ASCII];
  private final boolean repeats;
  private final boolean optional;
  private final byte[] after;
  private int runStart;
  private int runEnd;

  private RunPattern(Matcher shape) {
    before = unescaped(shape.group(1));
    repeats = !shape.group(4).isEmpty();
    optional = shape.group(4).equals("*");
    after = unescaped(shape.group(6));
    Matcher member = Pattern.compile(shape.group(3)).matcher("");
    for (int b = 0; b <= ASCII; b++) {
      inClass[b] = member.reset(Character.toString(b)).matches();
    }
    Arrays.fill(inClass, ASCII, inClass.length, inClass[ASCII]);
  }

  /** For a valid pattern. Its only group, if it has one, is the run. */
  static Optional<RunPattern> of(String pattern) {
    return Optional.of(SHAPE.matcher(pattern))
        .filter(Matcher::matches)
        .map(RunPattern::new)
        .filter(run -> !run.repeats || run.after.length == 0 || !run.holds(run.after[0]));
  }

  private static byte[] unescaped(String text) {
    return text.replaceAll("\\\\(.)", "$1").getBytes(UTF_8);
  }

  /** Looks for the first match in a text. */
  boolean find(byte[] bytes, int from, int to) {
    for (int at = from; (at = nextStart(bytes, at, to)) >= 0; ) {
      runStart = at + before.length;
      runEnd = endOfRun(bytes, runStart, to);
      if ((optional || runEnd > runStart) && startsWith(after, bytes, runEnd, to)) {
        return true;
      }
      // A run that starts inside this one would end where it did.
      at = 1 + (repeats ? runEnd - before.length : at);
    }
    return false;
  }

  /** As {@link Matcher#start(int)}. */
  int start(int group) {
    return group == 0 ? runStart - before.length : runStart;
  }

  int end(int group) {
    return group == 0 ? runEnd + after.length : runEnd;
  }

  private int nextStart(byte[] bytes, int from, int to) {
    int at = from;
    if (before.length > 0) {
      ByteSearch search = new ByteSearch(bytes);
      while ((at = search.first(before[0], at, to)) < to) {
        if (startsWith(before, bytes, at, to)) {
          return at;
        }
        at++;
      }
      return -1;
    }
    while (!optional && at < to && !holds(bytes[at])) {
      at++;
    }
    return at <= to ? at : -1;
  }

  private int endOfRun(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && holds(bytes[at]) && (repeats || at == from || continues(bytes[at]))) {
      at++;
    }
    return at;
  }

  private boolean holds(byte b) {
    return inClass[b & 0xFF];
  }

  /** Whether a byte is not a character's first. */
  private static boolean continues(byte b) {
    return (b & 0xC0) == 0x80;
  }
}
