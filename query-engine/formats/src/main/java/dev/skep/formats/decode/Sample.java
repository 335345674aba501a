package dev.skep.formats.decode;

import dev.skep.formats.value.Padding;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The first rows of a table that have any value, among which its header is found. */
record Sample(List<Row> rows) {
  /** How many rows may stand above a header that is not given by its line. */
  static final int ROWS = 100;

  private static final Pattern FIGURE = Pattern.compile("(?!(19|20)\\d\\d$)-?\\d[-\\d.,/: T]*");

  /**
   * @param spaced whether a space follows each delimiter
   */
  record Row(long line, List<String> cells, boolean spaced) {
    boolean hasValue(int index) {
      return index < cells.size() && !Padding.isBlank(cells.get(index));
    }

    /** Whether a cell is a number or a date. Years are left out, as they often head columns. */
    boolean hasFigure() {
      return cells.stream().map(String::strip).anyMatch(cell -> FIGURE.matcher(cell).matches());
    }

    int values() {
      return (int) IntStream.range(0, cells.size()).filter(this::hasValue).count();
    }
  }

  /** The header, if the table has one: at the declared line, or else where the rows show it. */
  Optional<Row> header(OptionalInt declaredLine, ColumnMatcher matcher) {
    if (declaredLine.isPresent()) {
      return rows.stream().filter(row -> row.line() == declaredLine.getAsInt()).findFirst();
    }
    Row best = null;
    int bestScore = 0;
    for (int i = 0; i < rows.size() && bestScore < matcher.wanted().size(); i++) {
      int score = matcher.score(rows.get(i).cells());
      if (score > bestScore) {
        best = rows.get(i);
        bestScore = score;
      }
    }
    return best != null ? Optional.of(best) : byShape();
  }

  /** A title fills at most half of the table's width, or is narrower and set apart by a gap. */
  private Optional<Row> byShape() {
    int width = commonest(Row::values, rows);
    int first = 0;
    while (first < rows.size() && rows.get(first).values() * 2 <= width) {
      first++;
    }
    for (int i = first; i + 1 < rows.size() && rows.get(i).values() < width; i++) {
      Row next = rows.get(i + 1);
      if (next.line() > rows.get(i).line() + 1 && next.values() >= width) {
        return Optional.of(next);
      }
    }
    return rows.stream().skip(first).findFirst();
  }

  /** A row that looks like data, but would be lost as the header or as a title above it. */
  Optional<Row> dataLostTo(Row header, ColumnMatcher matcher) {
    for (Row row : rows) {
      // Notes such as "Exported,2021-02-21" are as wide as a narrow table, but stand apart from it.
      boolean inTable = header.values() > 2 || row.line() >= header.line() - 1;
      boolean lost =
          row.line() < header.line() || (row.line() == header.line() && matcher.wanted().isEmpty());
      if (!lost) {
        break;
      } else if (inTable && row.values() >= header.values() && row.hasFigure()) {
        return Optional.of(row);
      }
    }
    return Optional.empty();
  }

  List<Row> below(long line) {
    return rows.stream().filter(row -> row.line() > line).toList();
  }

  /** The number of cells that most rows have. */
  int width() {
    return commonest(row -> row.cells().size(), rows);
  }

  /** How many rows agree on a width of several cells: the mark of the right delimiter. */
  long regularity() {
    int width = width();
    return width < 2 ? 0 : rows.stream().filter(row -> row.cells().size() == width).count();
  }

  /** Of equally common measures, the greatest. */
  private static int commonest(ToIntFunction<Row> measure, List<Row> rows) {
    return rows.stream()
        .collect(Collectors.groupingBy(measure::applyAsInt, Collectors.counting()))
        .entrySet()
        .stream()
        .max(
            Map.Entry.<Integer, Long>comparingByValue()
                .thenComparing(Map.Entry.comparingByKey(Comparator.naturalOrder())))
        .map(Map.Entry::getKey)
        .orElse(0);
  }
}
