package dev.skep.formats.decode;

import dev.skep.formats.decode.DecodeOptions.TotalRow;
import dev.skep.formats.decode.Sample.Row;
import dev.skep.formats.decode.Totals.Finding;
import dev.skep.formats.value.Names;
import dev.skep.formats.value.ValueKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows below a header that are no data: units, totals, trailers and notes. What is sure
 * to hold no value is skipped. What might is rejected, with the key that settles it.
 */
final class NonData {
  enum Action {
    SKIP,
    REJECT,
    /** The columns' types decide, and the reason follows theirs. */
    READ
  }

  record Verdict(Action action, String reason) {}

  private static final Verdict SKIP = new Verdict(Action.SKIP, "");
  private static final int MOST_UNIT_ROWS = 3;
  private static final String IF_DATA = ", or skip_rows: 0 if it is data";

  /** Most files have no row that calls for these, and are spared the time to compile them. */
  private static final class Words {
    static final Pattern RULE = Pattern.compile("\\s*([-=_+]{3,}\\s*)?");
    static final Pattern UNIT =
        Pattern.compile(
            "[(\\[（].*[)\\]）]|[%‰°\\p{Sc}].{0,8}|(?i:in .*|k?g|[cmk]m|pcs|k?wh|usd|eur|gbp|cny|[万千亿]?元)");
    static final Pattern NOTE =
        Pattern.compile(
            "(?iu)(#|\\*|--|==|//|©|<|\\(?\\d+ (rows?|records?|lines?)\\b"
                + "|(sources?|notes?|quelle|hinweis|fuente|nota|remarks?|disclaimer)\\s*\\d?[:：]"
                + "|(generated|exported|printed|created|downloaded|prepared|last updated|copyright|end of|page \\d|confidential)\\b"
                + "|(total )?(rows|records|count)\\s*[:=]\\s*\\d|共\\d+[笔条行]"
                + "|no (more )?(data|rows|records|results|transactions)\\b|(eof|end|total:?)$"
                + "|(备?注|说明|(数据|资料)?来源|导出时间|制表人?)[:：]).*",
            Pattern.DOTALL);
    static final Pattern FAILURE =
        Pattern.compile("(?i)\\b(error|exception|failed|fatal|truncated|timed? ?out|ORA-\\d+)");
    static final Pattern TRAILER =
        Pattern.compile("trailer|trl|footer|eof|(row|record|line)count|numberof(rows|records)");
    static final Pattern COUNT = Pattern.compile("end|count|rows|records|anzahl");
    static final Pattern SUMMARY =
        Pattern.compile(
            "count|average|avg|mean|median|min(imum)?|max(imum)?|durchschnitt|mittelwert|moyenne|平均值?");
  }

  private final DecodeOptions options;
  private final ColumnShapes shapes;
  private final Totals totals;
  private final RowWidths widths;
  private final long firstLine;

  /**
   * What a doubtful row gets. Inference would widen the types to hold it, so there they cannot
   * decide.
   */
  private final Action inDoubt;

  private final Map<Long, Verdict> verdicts = new ConcurrentHashMap<>();
  private long lastUnitLine;
  private volatile long firstEndLine = Long.MAX_VALUE;

  /**
   * @param firstLine the first that may hold data
   */
  NonData(Intake intake, long firstLine, ColumnShapes shapes, RowWidths widths, Reread data) {
    this.options = intake.options();
    this.firstLine = firstLine;
    this.shapes = shapes;
    this.widths = widths;
    totals = new Totals(shapes, data, options.totalRow() == TotalRow.SKIP);
    inDoubt = intake.matcher().wanted().isEmpty() ? Action.REJECT : Action.READ;
  }

  /** Null for a row of data. */
  @Nullable Verdict of(Cells row) {
    Verdict verdict =
        row.line() <= lastUnitLine || row.line() >= firstEndLine ? verdicts.get(row.line()) : null;
    boolean open = verdict == null || verdict.action() == Action.READ;
    return open && looksForTotals() && totals.isInner(row) ? total() : verdict;
  }

  boolean looksForTotals() {
    return options.totalRow() != TotalRow.KEEP;
  }

  /** Whether the line is below those at the table's top that have a verdict. */
  boolean isBelowUnits(long line) {
    return line > lastUnitLine;
  }

  private Verdict total() {
    return options.totalRow() == TotalRow.SKIP
        ? SKIP
        : new Verdict(Action.REJECT, "the row looks like a total; set total_row to skip or keep");
  }

  /** Looks for units, or a second header, in the first rows below a header. */
  void startWith(List<Row> rows) {
    List<Row> leading = rows.stream().takeWhile(row -> !row.hasFigure()).toList();
    for (Row row : leading.subList(0, Math.min(leading.size(), MOST_UNIT_ROWS))) {
      List<String> overFigures =
          IntStream.range(0, row.span())
              .filter(i -> row.kind(i) == ValueKind.TEXT && shapes.isFigures(i, ColumnShapes.END))
              .mapToObj(i -> row.cells().get(i).strip())
              .filter(cell -> !options.spellings().nullValues().contains(cell))
              .toList();
      boolean onlyUnits =
          rows.size() == 1
              && row.values() > 1
              && row.cells().stream()
                  .allMatch(cell -> cell.isBlank() || Words.UNIT.matcher(cell.strip()).matches());
      boolean units = onlyUnits || overFigures.stream().anyMatch(Words.UNIT.asMatchPredicate());
      boolean words =
          leading.size() <= MOST_UNIT_ROWS
              && overFigures.stream().anyMatch(cell -> cell.chars().noneMatch(Character::isDigit));
      if (shapes.columns() > 1 && row.cells().stream().allMatch(Words.RULE.asMatchPredicate())) {
        verdicts.put(row.line(), SKIP);
      } else if (shapes.columns() > 1 && (units || words)) {
        String names = units ? "" : ", header: %d if it has the names".formatted(row.line());
        String what = "looks like units or a second header";
        verdicts.put(
            row.line(),
            new Verdict(units ? Action.REJECT : inDoubt, skipRows(what, row) + names + IF_DATA));
      } else {
        break;
      }
      lastUnitLine = row.line();
    }
    findDescription(rows);
  }

  /** Statistical offices put pairs such as "Unit, tonnes" between the header and the periods. */
  private void findDescription(List<Row> rows) {
    List<Row> labelled = rows.stream().takeWhile(row -> row.kind(0) == ValueKind.TEXT).toList();
    List<Row> rest = rows.subList(labelled.size(), rows.size());
    if (shapes.columns() > 1
        && labelled.size() > 1
        && rest.size() > 1
        && labelled.stream().allMatch(row -> row.firstValue().chars().noneMatch(Character::isDigit))
        && labelled.stream().anyMatch(row -> row.kind(1) == ValueKind.TEXT)
        && rest.stream().allMatch(row -> row.kind(0).isFigure() && row.kind(1) != ValueKind.TEXT)) {
      Row last = labelled.get(labelled.size() - 1);
      Verdict verdict =
          new Verdict(inDoubt, skipRows("seems to describe the rows below", last) + IF_DATA);
      labelled.forEach(row -> verdicts.put(row.line(), verdict));
      lastUnitLine = last.line();
    }
  }

  private String skipRows(String what, Row last) {
    return "the row %s; set skip_rows: %d to leave it out"
        .formatted(what, last.line() - firstLine + 1);
  }

  /** Looks for the footer, totals and notes in the table's last rows that have any value. */
  void endWith(List<Row> last) {
    if (last.isEmpty()) {
      return;
    }
    long lastLine = last.get(last.size() - 1).lastLine();
    long footerLine = lastLine - options.footer().orElse(0) + 1;
    List<Row> rows = new ArrayList<>();
    for (Row row : last) {
      if (row.lastLine() >= footerLine) {
        verdicts.put(row.line(), SKIP);
      } else if (row.line() >= firstLine && row.values() > 0) {
        rows.add(row);
      }
    }
    boolean looksForNotes = options.footer().orElse(1) > 0 && shapes.columns() > 1;
    int start = rows.size();
    while (start > 0 && shapes.columns() > 1 && isUnlikeData(rows.get(start - 1))) {
      start--;
    }
    Map<Long, Finding> found = totals.among(rows.subList(Math.max(0, start - 1), rows.size()));
    Ending ending = new Ending(lastLine);
    for (int i = Math.max(0, start - 1); i < rows.size(); i++) {
      Row row = rows.get(i);
      ending.apart |= i > 0 && row.isApartFrom(rows.get(i - 1)) && !shapes.hasGapAbove(row.line());
      Verdict verdict = null;
      if (found.containsKey(row.line())) {
        verdict = ending.judgeTotal(row, found.get(row.line()), looksForNotes);
      } else if (looksForNotes && i >= start) {
        verdict = ending.judge(row);
      } else if (looksForNotes) {
        ending.apart = false;
        verdict = ending.judgeLastOfData(row);
      }
      if (verdict != null) {
        verdicts.merge(
            row.line(), verdict, (units, end) -> end.action() == Action.SKIP ? end : units);
      }
    }
    firstEndLine = last.get(0).line();
  }

  private boolean isUnlikeData(Row row) {
    if (widths.isShort(row.cells().size())) {
      return true;
    } else if (row.kind(row.first()) != ValueKind.TEXT) {
      return false;
    }
    return row.values() * 2 <= shapes.columns()
        || (shapes.hasFigures() && !row.hasFigure())
        || (shapes.startsOddly(row)
            && shapes.hasOddBlank(row)
            && !row.kinds().contains(ValueKind.TIME))
        || is(Words.TRAILER, row)
        || is(Words.SUMMARY, row);
  }

  /** Whether the row is such a label and figures. */
  private static boolean is(Pattern label, Row row) {
    return row.hasFigure()
        && row.kinds().stream().filter(ValueKind.TEXT::equals).count() == 1
        && label.matcher(Names.key(row.firstValue())).matches();
  }

  /**
   * Goes down the rows that follow the data. One sign that a row is a note is doubt, and two are
   * proof.
   */
  private final class Ending {
    private final long lastLine;

    /** Whether a blank line ends the data, which has none within it. */
    boolean apart;

    private boolean afterTotal;
    private long footer;

    Ending(long lastLine) {
      this.lastLine = lastLine;
    }

    @Nullable Verdict judgeTotal(Row row, @Nullable Finding finding, boolean looksForNotes) {
      if (finding == Finding.PERHAPS) {
        return looksForNotes ? doubt(row, Action.REJECT, "may be a total") : null;
      }
      afterTotal = true;
      return looksForTotals() ? total() : null;
    }

    @Nullable Verdict judgeLastOfData(Row row) {
      if (row.kind(row.first()) != ValueKind.TEXT
          || row.firstValue().chars().anyMatch(Character::isDigit)) {
        return null;
      }
      String count = String.valueOf(row.line() - firstLine);
      boolean counts =
          row.cells().stream()
              .anyMatch(cell -> cell.strip().replaceFirst("^0+(?=.)", "").equals(count));
      boolean onlyLabel = row.kinds().stream().filter(ValueKind.TEXT::equals).count() == 1;
      if (counts && is(Words.COUNT, row)) {
        return doubt(row, Action.REJECT, "looks like a trailer");
      }
      return onlyLabel && shapes.startsOddly(row) && (counts || shapes.isTimes(row.first()))
          ? doubt(row, inDoubt, "may be a trailer")
          : null;
    }

    @Nullable Verdict judge(Row row) {
      if (afterTotal && is(Words.SUMMARY, row)) {
        return looksForTotals() ? total() : null;
      }
      String text = row.firstValue();
      boolean worded =
          Words.NOTE.matcher(text).matches()
              && (row.values() == 1 || apart || afterTotal || row.spaced());
      boolean isShort = widths.isShort(row.cells().size());
      boolean misfit = shapes.startsOddly(row) && shapes.hasOddBlank(row);
      boolean prose = text.contains(" ") || text.contains("：");
      // "New York" may be a row without an amount.
      boolean isSentence = text.split(" ").length > 2 || text.contains(":") || text.contains("：");
      boolean placed = apart || afterTotal;
      boolean sure =
          !row.kind(row.first()).isFigure()
              && (worded
                  ? placed || isShort || misfit
                  : prose && placed && (isShort || misfit || (afterTotal && isSentence)));
      if (sure && !row.kinds().contains(ValueKind.NUMBER) && !Words.FAILURE.matcher(text).find()) {
        apart = true;
        return SKIP;
      } else if (isShort) {
        return placed
            ? doubt(row, Action.REJECT, "is not part of the table")
            : doubt(row, Action.READ, "may be a note or a trailer");
      } else if (worded
          || misfit
          || (placed && (shapes.hasOddBlank(row) || !row.hasFigure()))
          || is(Words.TRAILER, row)) {
        return doubt(row, Action.REJECT, "looks like a note or a trailer");
      }
      return judgeLastOfData(row);
    }

    private Verdict doubt(Row row, Action action, String what) {
      footer = Math.max(footer, lastLine - row.line() + 1);
      return new Verdict(
          action,
          "the row %s; set footer: %d to leave out %s%s"
              .formatted(
                  what,
                  footer,
                  footer == 1 ? "the last line" : "the last " + footer + " lines",
                  action == Action.REJECT ? ", or footer: 0 if it is data" : ""));
    }
  }
}
