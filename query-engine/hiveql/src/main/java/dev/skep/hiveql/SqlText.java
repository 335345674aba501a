package dev.skep.hiveql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * HiveQL that remembers where each character came from, so that an error in a statement assembled
 * from YAML fragments and variables names the line that the user wrote.
 */
public final class SqlText {
  /** From {@code start} on, characters lie one after another on the line of {@code origin}. */
  private record Span(int start, Position origin, boolean generated) {
    Position at(int offset) {
      return generated
          ? origin
          : new Position(origin.file(), origin.line(), origin.column() + offset - start);
    }
  }

  private final String text;
  private final List<Span> spans;
  private final int[] starts;

  private SqlText(String text, List<Span> spans) {
    this.text = text;
    this.spans = spans;
    this.starts = new int[spans.size()];
    Arrays.setAll(starts, i -> spans.get(i).start());
  }

  /** A whole script. */
  public static SqlText ofFile(String text, String file) {
    return written(text, Position.startOf(file), 1);
  }

  /** Text that begins at {@code start}, and whose later lines begin at {@code laterColumn}. */
  public static SqlText written(String text, Position start, int laterColumn) {
    List<Span> spans = new ArrayList<>(List.of(new Span(0, start, false)));
    for (int end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) {
      Position line = new Position(start.file(), start.line() + spans.size(), laterColumn);
      spans.add(new Span(end + 1, line, false));
    }
    return new SqlText(text, spans);
  }

  /** Text that Skep wrote on behalf of what stands at {@code cause}. */
  public static SqlText generated(String text, Position cause) {
    return new SqlText(text, List.of(new Span(0, cause, true)));
  }

  public static Builder builder(Position cause) {
    return new Builder(cause);
  }

  public String text() {
    return text;
  }

  /** Where the character at a {@code char} offset was written. */
  public Position positionOf(int offset) {
    return spans.get(spanAt(offset)).at(offset);
  }

  public SqlText slice(int from, int to) {
    int first = spanAt(from);
    List<Span> kept = new ArrayList<>();
    kept.add(new Span(0, positionOf(from), spans.get(first).generated()));
    for (int i = first + 1; i < starts.length && starts[i] < to; i++) {
      kept.add(new Span(starts[i] - from, spans.get(i).origin(), spans.get(i).generated()));
    }
    return new SqlText(text.substring(from, to), kept);
  }

  /** The parts that no user wrote, such as the values of placeholders. */
  public List<String> generatedParts() {
    return IntStream.range(0, starts.length)
        .filter(i -> spans.get(i).generated())
        .mapToObj(
            i -> text.substring(starts[i], i + 1 < starts.length ? starts[i + 1] : text.length()))
        .toList();
  }

  private int spanAt(int offset) {
    int found = Arrays.binarySearch(starts, offset);
    return found >= 0 ? found : -found - 2;
  }

  @Override
  public String toString() {
    return text;
  }

  /** Joins users' fragments and generated text. */
  public static final class Builder {
    private final Position cause;
    private final StringBuilder text = new StringBuilder();
    private final List<Span> spans = new ArrayList<>();

    private Builder(Position cause) {
      this.cause = cause;
    }

    public Builder append(String generated) {
      return append(generated(generated, cause));
    }

    public Builder append(SqlText fragment) {
      for (Span span : fragment.spans) {
        if (span.start() < fragment.text.length()) {
          spans.add(new Span(text.length() + span.start(), span.origin(), span.generated()));
        }
      }
      text.append(fragment.text);
      return this;
    }

    public SqlText build() {
      return spans.isEmpty()
          ? generated("", cause)
          : new SqlText(text.toString(), List.copyOf(spans));
    }
  }
}
