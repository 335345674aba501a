package dev.skep.formats.workbook;

import dev.skep.formats.FormatException;
import dev.skep.formats.layout.Cells;
import dev.skep.formats.layout.Sample;
import dev.skep.formats.layout.TableLayout;
import dev.skep.formats.reader.DecoderSource;
import dev.skep.formats.reader.ReadContext;
import dev.skep.formats.reader.RecordSink;
import dev.skep.formats.reader.SequentialBatches;
import dev.skep.formats.value.ColumnNames;
import dev.skep.formats.workbook.Workbook.Merge;
import dev.skep.formats.workbook.Workbook.Sheet;
import dev.skep.hiveql.Spelling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;

/** Reads the tables on a workbook's sheets. */
record WorkbookReader(ReadContext context) {
  private static final String ALL = "*";

  /** A sheet that has any value. */
  private record Candidate(Sheet sheet, Sample sample, Optional<Sample.Row> header, int named) {
    long wideRows() {
      return sample.rows().stream().filter(row -> row.values() > 1).count();
    }

    int merit() {
      return 2 * named + (wideRows() > 1 ? 1 : 0);
    }

    /** Whether it has rows under at least half as many wanted headings, as after a renaming. */
    boolean resembles(Candidate best) {
      return named > 0
          && named * 2 >= best.named
          && header.filter(row -> !sample.below(row.line()).rows().isEmpty()).isPresent();
    }

    boolean isNotes() {
      return named == 0 && wideRows() == 0;
    }
  }

  void read(Workbook workbook) throws IOException {
    List<String> declared = context.options().sheets();
    boolean all = declared.contains(ALL);
    List<Sheet> sheets = choose(declared, workbook.sheets());
    List<Candidate> candidates = new ArrayList<>();
    for (Sheet sheet : sheets) {
      candidate(sheet).ifPresent(candidates::add);
    }
    if (candidates.isEmpty()) {
      context.refuseEmpty();
    } else if (declared.isEmpty()) {
      read(only(candidates), false);
    } else {
      boolean anyTable = candidates.stream().anyMatch(candidate -> !candidate.isNotes());
      for (Candidate candidate : candidates) {
        if (all && anyTable && candidate.isNotes()) {
          skipNotes(candidate.sheet());
        } else {
          read(candidate, all || declared.size() > 1);
        }
      }
    }
    for (Sheet sheet : workbook.sheets()) {
      if (all && !sheets.contains(sheet)) {
        warnUnread(sheet, "is hidden");
      }
    }
  }

  /** The declared sheets, each once and in order. Only a name or number finds a hidden one. */
  private List<Sheet> choose(List<String> declared, List<Sheet> all) {
    Set<Sheet> chosen = new LinkedHashSet<>();
    for (String name : declared.isEmpty() ? List.of(ALL) : declared) {
      if (name.equals(ALL)) {
        all.stream().filter(Sheet::isVisible).forEach(chosen::add);
      } else {
        chosen.add(named(name, all));
      }
    }
    return List.copyOf(chosen);
  }

  private Sheet named(String name, List<Sheet> all) {
    for (Sheet sheet : all) {
      if (sheet.name().strip().equalsIgnoreCase(name.strip())) {
        return sheet;
      }
    }
    if (name.matches("[1-9]\\d{0,5}") && Integer.parseInt(name) <= all.size()) {
      return all.get(Integer.parseInt(name) - 1);
    }
    List<String> names = all.stream().map(Sheet::name).toList();
    throw context.fault(
        "There is no sheet '%s'; it has %s.%s"
            .formatted(name, ColumnNames.list(names), Spelling.didYouMean(name, names)));
  }

  private Candidate only(List<Candidate> candidates) {
    int most = candidates.stream().mapToInt(Candidate::merit).max().orElse(0);
    Candidate first = candidates.stream().filter(c -> c.merit() == most).findFirst().orElseThrow();
    List<Candidate> best =
        candidates.stream().filter(c -> c.merit() == most || c.resembles(first)).toList();
    if (best.size() > 1) {
      throw context.fault(
          "The table could be on any of the sheets %s. Set `sheet` to one of them, to a list, or to \"*\" for all."
              .formatted(ColumnNames.list(best.stream().map(c -> c.sheet().name()).toList())));
    }
    for (Candidate other : candidates) {
      if (!best.contains(other) && (!other.isNotes() || first.wideRows() == 0)) {
        warnUnread(other.sheet(), "does not have the table of '" + first.sheet().name() + "'");
      }
    }
    return first;
  }

  private Optional<Candidate> candidate(Sheet sheet) throws IOException {
    List<Sample.Row> rows = new ArrayList<>();
    boolean anyValue = false;
    OptionalInt headerLine = context.options().headerLine();
    try (SheetCells row = new SheetCells(sheet, sheet.merges().get())) {
      while (rows.size() < Sample.ROWS && row.next()) {
        anyValue = true;
        if (row.line() >= headerLine.orElse(0)) {
          rows.add(row.toRow());
        }
      }
    }
    Sample sample = new Sample(rows);
    Optional<Sample.Row> header = sample.header(headerLine, context.matcher());
    if (headerLine.isEmpty()) {
      header = header.map(top -> lowestTier(top, sample, sheet.merges().get()));
    }
    int named = header.map(row -> context.matcher().score(row.cells())).orElse(0);
    return anyValue ? Optional.of(new Candidate(sheet, sample, header, named)) : Optional.empty();
  }

  /** A heading that is merged downwards shows a header of several rows. The last names most. */
  private Sample.Row lowestTier(Sample.Row top, Sample sample, List<Merge> merges) {
    int bottom =
        merges.stream()
            .filter(merge -> merge.firstRow() == top.line() && top.hasValue(merge.firstColumn()))
            .mapToInt(Merge::lastRow)
            .max()
            .orElse(0);
    return sample.below(top.line()).rows().stream()
        .filter(row -> row.line() <= bottom)
        .filter(row -> context.matcher().score(row.cells()) >= context.matcher().score(top.cells()))
        .reduce(top, (upper, lower) -> lower);
  }

  private void read(Candidate table, boolean oneOfSeveral) throws IOException {
    Sheet sheet = table.sheet();
    ReadContext part =
        context.of(new DecoderSource.Sheet(context.name(), sheet.name(), oneOfSeveral));
    int headerLine = context.options().headerLine().orElse(0);
    if (table.header().isEmpty() && headerLine > 0) {
      throw new FormatException(part.name(), headerLine, "This row is empty, where `header` says.");
    }
    TableLayout layout =
        new TableLayout(part, table.sample(), table.header(), false, taker -> reread(sheet, taker));
    List<Merge> merges = sheet.merges().get();
    try (SheetCells row = new SheetCells(merges, new ReadAheadCursor(sheet.rows().get()))) {
      row.announceEnd(TableLayout.lastRows(context.options()), layout::endWith);
      SequentialBatches<TableLayout.Taker> feed =
          new SequentialBatches<>(part, rows -> layout.new Taker(rows));
      while (row.next()) {
        for (long blank = row.blankRowsAbove(); blank > 0; blank--) {
          feed.next().skip();
        }
        if (!layout.isHeader(row)) {
          feed.next().take(row, null);
        }
      }
      feed.finish();
    }
  }

  private static void reread(Sheet sheet, Predicate<Cells> taker) {
    try (SheetCells row = new SheetCells(sheet, sheet.merges().get())) {
      row.forEachWhile(taker);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void skipNotes(Sheet sheet) throws IOException {
    warnUnread(sheet, "has no table");
    try (SheetCells row = new SheetCells(sheet, List.of())) {
      SequentialBatches<RecordSink> feed = new SequentialBatches<>(context, rows -> rows);
      while (row.next()) {
        feed.next().skip();
      }
      feed.finish();
    }
  }

  private void warnUnread(Sheet sheet, String why) {
    context.warn(
        "The sheet '%s' %s, so it is not loaded. To load it, list the sheets by name."
            .formatted(sheet.name(), why));
  }
}
