package dev.skep.formats.decode;

import dev.skep.formats.FormatException;
import dev.skep.formats.value.Names;
import dev.skep.hiveql.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** Reads the table on one sheet of an xlsx workbook. */
final class WorkbookReader {
  private record Candidate(Sheet sheet, Sample sample, Optional<Sample.Row> header, int merit) {}

  private final Intake intake;

  WorkbookReader(Intake intake) {
    this.intake = intake;
  }

  void read(Path file) throws IOException {
    try (ReadableWorkbook workbook = open(file)) {
      Optional<Candidate> chosen = choose(workbook);
      if (chosen.isPresent()) {
        read(chosen.get(), workbook.isDate1904());
      } else {
        intake.refuseEmpty();
      }
    } catch (ExcelReaderException | NoSuchElementException e) {
      throw damaged(e);
    }
  }

  private ReadableWorkbook open(Path file) {
    try {
      return new ReadableWorkbook(file.toFile(), new ReadingOptions(true, true));
    } catch (IOException | RuntimeException e) {
      throw damaged(e);
    }
  }

  private FormatException damaged(Exception cause) {
    return new FormatException(
        intake.name(),
        "This is not an xlsx workbook, or it is damaged or cut short. Name a zip archive *.zip.",
        cause);
  }

  /** The declared sheet, or else the only one that has the table. */
  private Optional<Candidate> choose(ReadableWorkbook workbook) throws IOException {
    List<Candidate> candidates = new ArrayList<>();
    for (Sheet sheet : sheets(workbook)) {
      Sample sample = sample(sheet, workbook.isDate1904());
      Optional<Sample.Row> header = sample.header(intake.options().headerLine(), intake.matcher());
      int named = header.map(row -> intake.matcher().score(row.cells())).orElse(0);
      boolean isTable = sample.rows().stream().filter(row -> row.values() > 1).count() > 1;
      if (!sample.rows().isEmpty()) {
        candidates.add(new Candidate(sheet, sample, header, 2 * named + (isTable ? 1 : 0)));
      }
    }
    int most = candidates.stream().mapToInt(Candidate::merit).max().orElse(0);
    candidates.removeIf(candidate -> candidate.merit() < most);
    if (candidates.size() > 1) {
      throw new FormatException(
          intake.name(),
          "The table could be on any of the sheets "
              + Names.list(candidates.stream().map(c -> c.sheet().getName()).toList())
              + ". Set `sheet` to one of them.");
    }
    return candidates.stream().findFirst();
  }

  private List<Sheet> sheets(ReadableWorkbook workbook) {
    List<Sheet> all = workbook.getSheets().toList();
    Optional<String> declared = intake.options().sheets().stream().findFirst();
    if (declared.isEmpty()) {
      return all.stream()
          .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
          .toList();
    }
    String name = declared.get();
    List<String> names = all.stream().map(Sheet::getName).toList();
    return List.of(
        all.stream()
            .filter(sheet -> sheet.getName().strip().equalsIgnoreCase(name.strip()))
            .findFirst()
            .or(
                () ->
                    all.stream()
                        .filter(s -> name.equals(String.valueOf(s.getIndex() + 1)))
                        .findFirst())
            .orElseThrow(
                () ->
                    new FormatException(
                        intake.name(),
                        "There is no sheet '"
                            + name
                            + "'; it has "
                            + Names.list(names)
                            + "."
                            + Spelling.didYouMean(name, names))));
  }

  private Sample sample(Sheet sheet, boolean from1904) throws IOException {
    List<Sample.Row> rows = new ArrayList<>();
    try (Stream<Row> stream = sheet.openStream()) {
      SheetCells row = new SheetCells(stream.iterator(), from1904);
      while (rows.size() < Sample.ROWS && row.next()) {
        if (row.line() >= intake.options().headerLine().orElse(0)) {
          rows.add(new Sample.Row(row.line(), row.texts(), false));
        }
      }
    }
    return new Sample(rows);
  }

  private void read(Candidate table, boolean from1904) throws IOException {
    TableLayout layout = new TableLayout(intake, table.sample(), table.header());
    try (Stream<Row> stream = table.sheet().openStream()) {
      SheetCells row = new SheetCells(stream.iterator(), from1904);
      Feed<TableLayout.Taker> feed = new Feed<>(intake, rows -> layout.new Taker(rows, false));
      while (row.next()) {
        for (long blank = row.blankRowsAbove(); blank > 0; blank--) {
          feed.next().skip();
        }
        if (!layout.isHeader(row)) {
          feed.next().take(row);
        }
      }
      feed.finish();
    }
  }
}
