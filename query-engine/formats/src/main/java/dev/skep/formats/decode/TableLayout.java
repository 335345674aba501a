package dev.skep.formats.decode;

import dev.skep.formats.FormatException;
import dev.skep.formats.decode.DecodeOptions.TotalRow;
import dev.skep.formats.value.BadValue;
import dev.skep.formats.value.Names;
import dev.skep.formats.value.ValueSink;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells the rows of a table, in text or in a sheet, from what people put around and among them. */
final class TableLayout {
  private static final Pattern TOTAL =
      Pattern.compile("(grand|sub)?(totals?|sum)|summe|gesamt|合计|总计|合計|總計");
  private static final Pattern FIGURE = Pattern.compile("[^\\p{L}]*");

  private final Intake intake;
  private final long headerLine;
  private final List<String> headerKeys;
  private final boolean[] headerInitials = new boolean[Cells.OTHER + 1];
  private final Binding binding;

  /** Cells under no heading, where a value means that the row's cells have shifted. */
  private final int[] unused;

  /**
   * The fewest cells that hold all the columns, and how many there are with the empty last ones.
   */
  private final int width;

  private final int paddedWidth;
  private final int headerWidth;

  TableLayout(Intake intake, Sample sample, Optional<Sample.Row> header) {
    this.intake = intake;
    headerLine = header.map(Sample.Row::line).orElse(0L);
    List<String> headings = header.map(Sample.Row::cells).orElse(List.of());
    List<Sample.Row> data = sample.below(headerLine);
    Set<Integer> empty =
        IntStream.range(0, headings.size())
            .filter(i -> !header.orElseThrow().hasValue(i))
            .filter(i -> data.stream().filter(row -> row.hasValue(i)).count() * 2 <= data.size())
            .boxed()
            .collect(Collectors.toSet());
    if (header.isPresent()) {
      binding = intake.bind(intake.name() + ", line " + headerLine, headings, empty);
      headerWidth = headings.size();
      refuseToLoseData(intake, sample, header.get());
    } else {
      intake.limitColumns(sample.width());
      binding = intake.matcher().byPosition(sample.width());
      headerWidth = binding.positions.length;
    }
    width = IntStream.range(0, headerWidth).filter(i -> !empty.contains(i)).max().orElse(-1) + 1;
    paddedWidth = paddedWidth(data);
    unused = empty.stream().mapToInt(i -> i).filter(i -> i < width).toArray();
    headerKeys = keys(headings);
    headings.forEach(this::addInitials);
  }

  private static void refuseToLoseData(Intake intake, Sample sample, Sample.Row header) {
    Optional<Sample.Row> lost = sample.dataLostTo(header, intake.matcher());
    if (lost.isPresent() && intake.options().headerLine().isEmpty()) {
      throw new FormatException(
          intake.name(),
          lost.get().line(),
          "This looks like a row of data, with no header above it. Set header: false if the file has"
              + " none, or header: "
              + header.line()
              + " if that is its line.");
    }
  }

  /** Some programs end every row with a delimiter, but not the header. */
  private int paddedWidth(List<Sample.Row> data) {
    boolean padded =
        data.stream().allMatch(row -> row.cells().size() == width + 1 && !row.hasValue(width));
    return padded ? width + 1 : width;
  }

  private void addInitials(String heading) {
    int initial = Cells.initialOf(heading);
    if (initial != Cells.BLANK) {
      headerInitials[Character.toLowerCase(initial)] = true;
      headerInitials[Character.toUpperCase(initial)] = true;
    }
  }

  private static List<String> keys(List<String> cells) {
    return cells.stream().map(Names::key).filter(key -> !key.isEmpty()).toList();
  }

  boolean isHeader(Cells row) {
    return row.line() == headerLine;
  }

  boolean isTitle(Cells row) {
    return row.line() < headerLine;
  }

  boolean isBelowHeader(long line) {
    return line > headerLine;
  }

  Binding binding() {
    return binding;
  }

  /** The number of cells with which a row needs no look for shifted ones, or else 0. */
  int plainWidth() {
    return unused.length == 0 ? width : 0;
  }

  /** Whether a row with a cell that starts so can be neither blank nor the header again. */
  boolean startsData(byte initial) {
    return initial > ' ' && !headerInitials[initial];
  }

  /** Takes the rows of one batch. */
  final class Taker {
    private final RowSink rows;
    private final ValueSink[] sinks;
    private final boolean counted;

    /**
     * @param counted whether a row's number of cells says anything, as in text but not in a sheet
     */
    Taker(RowSink rows, boolean counted) {
      this.rows = rows;
      this.sinks = binding.sinks(rows);
      this.counted = counted;
    }

    /** Writes, skips or rejects any row but the header. */
    void take(Cells row) {
      if (isTitle(row) || row.isBlank() || (mayBeHeader(row) && repeatsHeader(row))) {
        skip();
      } else if (row.isLast() && intake.options().totalRow() != TotalRow.KEEP && isTotal(row)) {
        leaveOutTotal(row);
      } else if (counted && !hasRightCount(row)) {
        reject(row, wrongCount(row));
      } else if (strayCell(row) >= 0) {
        int stray = strayCell(row);
        reject(
            row,
            "cell " + (stray + 1) + ", " + BadValue.quote(row.text(stray)) + ", has no heading");
      } else {
        write(row);
      }
    }

    void skip() {
      rows.skip();
    }

    void reject(Cells row, String reason) {
      rows.reject(row.line(), reason, row.record());
    }

    private void leaveOutTotal(Cells row) {
      if (intake.options().totalRow() == TotalRow.SKIP) {
        skip();
      } else {
        reject(row, "the last row looks like a total; set total_row to skip or keep");
      }
    }

    /** The cells after a bad one are read too: they may show that it was read the wrong way. */
    private void write(Cells row) {
      int[] positions = binding.positions;
      BadValue first = null;
      rows.beginRow(row.line());
      for (int i = 0; i < positions.length; i++) {
        try {
          if (positions[i] == Binding.ABSENT || positions[i] >= row.size()) {
            sinks[i].value(null);
          } else {
            row.feed(positions[i], sinks[i]);
          }
        } catch (BadValue bad) {
          first = first == null ? bad : first;
        }
      }
      if (first == null) {
        rows.endRow();
      } else {
        reject(row, first.reason());
      }
    }
  }

  private boolean hasRightCount(Cells row) {
    return row.size() == headerWidth || row.size() == width || row.size() == paddedWidth;
  }

  private String wrongCount(Cells row) {
    return "the row has "
        + row.size()
        + (row.size() == 1 ? " cell" : " cells")
        + " where "
        + headerWidth
        + " are expected"
        + (row.size() > headerWidth ? "; a value that holds the delimiter needs quotes" : "");
  }

  private int strayCell(Cells row) {
    for (int index : unused) {
      if (index < row.size() && row.initial(index) != Cells.BLANK) {
        return index;
      }
    }
    for (int index = width; index < row.size(); index++) {
      if (row.initial(index) != Cells.BLANK) {
        return index;
      }
    }
    return -1;
  }

  private boolean mayBeHeader(Cells row) {
    for (int i = 0; i < row.size(); i++) {
      int initial = row.initial(i);
      // Files that were joined end to end may have a byte order mark before each header.
      if (initial != Cells.BLANK && !headerInitials[initial] && (i > 0 || initial != Cells.OTHER)) {
        return false;
      }
    }
    return !headerKeys.isEmpty() && row.size() >= headerKeys.size();
  }

  private boolean repeatsHeader(Cells row) {
    String first = Names.key(row.text(0));
    if (!first.isEmpty() && !headerKeys.contains(first)) {
      return false;
    }
    List<String> keys = keys(row.texts());
    if (keys.equals(headerKeys)) {
      return true;
    }
    if (keys.size() == headerKeys.size() && keys.containsAll(headerKeys)) {
      throw new FormatException(
          intake.name(),
          row.line(),
          "The header comes again with its columns in another order. Split the file here.");
    }
    return false;
  }

  private static boolean isTotal(Cells row) {
    List<String> values = row.texts().stream().filter(text -> !text.isBlank()).toList();
    return values.size() > 1
        && TOTAL.matcher(Names.key(values.get(0))).matches()
        && values.stream().skip(1).allMatch(text -> FIGURE.matcher(text).matches());
  }
}
