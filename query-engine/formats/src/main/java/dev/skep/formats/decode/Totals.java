package dev.skep.formats.decode;

import dev.skep.formats.decode.ColumnSums.Match;
import dev.skep.formats.decode.Sample.Row;
import dev.skep.formats.value.Amount;
import dev.skep.formats.value.ValueKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that sum up others. Where label and shape leave it open, the table is read again
 * and its columns are added up.
 */
final class Totals {
  enum Finding {
    TOTAL,
    /** It is the sum of two small numbers, as 3 is below 1 and 2. */
    PERHAPS
  }

  /** A label is looked for in so many cells at the start of a row. */
  static final int LABEL_CELLS = 2;

  /** With so many addends, or so many digits, a sum is no accident. */
  private static final int CONVINCING = 3;

  private final ColumnShapes shapes;
  private final Reread data;
  private final boolean expected;
  private @Nullable Map<Long, Finding> inner;

  /**
   * @param data the rows below the header
   * @param expected whether the user has said that the table has totals
   */
  Totals(ColumnShapes shapes, Reread data, boolean expected) {
    this.shapes = shapes;
    this.data = data;
    this.expected = expected;
  }

  /** For a row that has data below it, where a sum alone is no reason to look. */
  boolean isInner(Cells cells) {
    Row row = candidate(cells);
    return row != null && (isPlain(row, false) || inner().containsKey(row.line()));
  }

  private synchronized Map<Long, Finding> inner() {
    if (inner == null) {
      inner = new Addition(List.of()).run();
    }
    return inner;
  }

  /** By line, the totals among the rows that have no data below them. */
  Map<Long, Finding> among(List<Row> last) {
    Map<Long, Finding> found = new HashMap<>();
    List<Row> open = new ArrayList<>();
    for (Row row : last) {
      if (isPlain(row, true)) {
        found.put(row.line(), Finding.TOTAL);
      } else if (shapes.columns() > 1 && row.kinds().contains(ValueKind.NUMBER) && mayBeLast(row)) {
        open.add(row);
      }
    }
    if (!open.isEmpty()) {
      found.putAll(new Addition(open).run());
    }
    return found;
  }

  private boolean mayBeLast(Row row) {
    long words = words(row);
    if (hasLabel(row)) {
      return words <= 3;
    }
    // A row that starts with its key is data.
    return !row.kind(0).isFigure() && words <= (startsOddly(row) ? 2 : 1);
  }

  /** The row, if it may be a total wherever it stands: it has such a label, or only numbers. */
  private @Nullable Row candidate(Cells cells) {
    if (cells.size() > LABEL_CELLS
        && cells.initial(0) == Cells.BLANK
        && cells.initial(1) == Cells.BLANK
        && shapes.hasKeys()) {
      Row row = new Row(cells.line(), cells.texts(), false);
      return words(row) == 0 && row.kinds().contains(ValueKind.NUMBER) ? row : null;
    }
    for (int i = 0; i < Math.min(LABEL_CELLS, cells.size()); i++) {
      if (cells.mayBeTotalLabel(i) && TotalLabels.isWithin(cells.text(i))) {
        Row row = new Row(cells.line(), cells.texts(), false);
        boolean fits = words(row) <= (TotalLabels.isExact(cells.text(i)) ? 2 : 1);
        return fits && row.kinds().contains(ValueKind.NUMBER) ? row : null;
      }
    }
    return null;
  }

  /** Whether label and shape settle it. */
  private boolean isPlain(Row row, boolean last) {
    String label = row.firstValue();
    if (!row.hasFigure()) {
      return false;
    } else if (shapes.startsOddly(row)) {
      return TotalLabels.isWithin(label);
    } else if (words(row) > 1) {
      return false;
    } else if (TotalLabels.isExact(label)) {
      return last || TotalLabels.isSure(label) || shapes.hasOddBlank(row);
    }
    return last && shapes.hasOddBlank(row) && TotalLabels.isWithin(label);
  }

  private static long words(Row row) {
    return row.kinds().stream().filter(ValueKind.TEXT::equals).count();
  }

  private static boolean hasLabel(Row row) {
    return IntStream.range(0, row.span())
        .filter(i -> row.kind(i) == ValueKind.TEXT)
        .limit(LABEL_CELLS)
        .mapToObj(row.cells()::get)
        .anyMatch(cell -> TotalLabels.isWithin(cell) || TotalLabels.meansEverything(cell));
  }

  private boolean startsOddly(Row row) {
    return shapes.startsOddly(row) || (!row.hasValue(0) && shapes.isFilled(0, row.line()));
  }

  /**
   * @param isFirst whether the table has shown no total so far
   */
  private @Nullable Finding judge(Row row, ColumnSums sums, boolean last, boolean isFirst) {
    boolean labelled = hasLabel(row);
    Match match = sums.match(row, labelled);
    if (match.equal() == 0) {
      return null;
    }
    // Beside its sums, a total may have an average or a count.
    boolean mostly = match.equal() * 2 >= match.numbers();
    if (labelled && row.kind(0) == ValueKind.NUMBER) {
      // Serial numbers add up by chance: 1, 2, 3.
      return match.equal() > 1 || match.digits() >= CONVINCING ? Finding.TOTAL : null;
    } else if (labelled || (last && startsOddly(row)) || (!isFirst && !row.hasValue(0))) {
      boolean several = last || !isFirst || match.addends() > 1;
      return several && (mostly || match.digits() >= CONVINCING) ? Finding.TOTAL : null;
    } else if (match.addends() < 2
        || !(match.equal() == match.numbers() || shapes.hasOddBlank(row))) {
      return null;
    }
    boolean convincing =
        (match.addends() >= CONVINCING && match.digits() > 0) || match.digits() >= CONVINCING;
    return convincing ? Finding.TOTAL : expected ? Finding.PERHAPS : null;
  }

  /** One reading of the table, which checks every candidate and the given last ones. */
  private final class Addition {
    private final List<Row> last;
    private final Map<Long, Finding> found = new HashMap<>();
    private final ColumnSums all = new ColumnSums(shapes.width());
    private ColumnSums group = new ColumnSums(shapes.width());

    /** A total may also stand above its rows. */
    private @Nullable Row top;

    private long rows;

    Addition(List<Row> last) {
      this.last = last;
    }

    Map<Long, Finding> run() {
      data.forEach(this::add);
      if (top != null && last.isEmpty() && judge(top, all, false, true) != null) {
        found.put(top.line(), Finding.TOTAL);
      }
      return found;
    }

    private boolean add(Cells cells) {
      Row row = candidate(cells);
      boolean isLast = false;
      for (int i = 0; i < last.size() && last.get(i).line() <= cells.line(); i++) {
        if (last.get(i).line() == cells.line()) {
          row = last.get(i);
          isLast = true;
        }
      }
      if (row != null && !isLast && rows == 0 && hasLabel(row) && !isPlain(row, false)) {
        top = row;
        addNumbers(cells, group);
      } else if (row != null && isTotal(row, isLast)) {
        group = new ColumnSums(shapes.width());
      } else {
        addNumbers(cells, group, all);
      }
      // Most tables end in an ordinary row, which a few rows' sums already exceed.
      return ++rows % Sample.ROWS != 0
          || last.isEmpty()
          || !last.stream().allMatch(this::isHopeless);
    }

    private boolean isTotal(Row row, boolean isLast) {
      Finding finding =
          isPlain(row, isLast) ? Finding.TOTAL : judge(row, group, isLast, found.isEmpty());
      if (finding == null) {
        finding = judge(row, all, isLast, found.isEmpty());
      }
      if (finding != null) {
        found.put(row.line(), finding);
      }
      return finding != null;
    }

    private boolean isHopeless(Row row) {
      return !hasLabel(row) && !startsOddly(row) && !shapes.hasOddBlank(row) && all.outgrow(row);
    }

    private void addNumbers(Cells cells, ColumnSums... targets) {
      for (int i = 0; i < Math.min(cells.size(), shapes.width()); i++) {
        Amount amount = shapes.hasFigureIn(i) ? Amount.of(cells.text(i)).orElse(null) : null;
        for (int t = 0; amount != null && t < targets.length; t++) {
          targets[t].add(i, amount);
        }
      }
    }
  }
}
