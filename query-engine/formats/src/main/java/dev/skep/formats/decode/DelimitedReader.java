package dev.skep.formats.decode;

import dev.skep.formats.FileFormat;
import dev.skep.formats.FormatException;
import dev.skep.formats.bytes.ByteSearch;
import dev.skep.formats.decode.Tokenizer.Flaw;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Reads CSV and its kin, having found the delimiter and the header from the first rows. */
final class DelimitedReader {
  /** In order of preference: a comma is the likeliest to stand inside values. */
  private static final List<String> DELIMITERS =
      List.of(Dialect.HIVE_DELIMITER, "\t", ";", ",", "|");

  private static final String QUOTE_KEYS =
      " If quotes are plain text in this file, set quote: none; if it writes them as \\\", set"
          + " backslash_escapes: true.";

  /** The first rows, as one delimiter divides them. */
  private record Trial(Dialect dialect, Sample sample, Optional<Sample.Row> header, long merit) {}

  private final Intake intake;
  private final BlockReader blocks;
  private final FileFormat format;

  DelimitedReader(Intake intake, BlockReader blocks, FileFormat format) {
    this.intake = intake;
    this.blocks = blocks;
    this.format = format;
  }

  void read() throws IOException {
    Block head = blocks.head();
    Trial found = bestTrial(head);
    Dialect dialect = found.dialect();
    OptionalInt headerLine = intake.options().headerLine();
    if (found.sample().rows().isEmpty()) {
      Tokenizer rows = new Tokenizer(head, dialect, false);
      while (rows.next()) {
        refuseUnclosedQuote(rows);
      }
      intake.refuseEmpty();
    } else if (found.header().isEmpty() && headerLine.orElse(0) > 0) {
      throw new FormatException(
          intake.name(), headerLine.getAsInt(), "No row starts here, where `header` says.");
    }
    if (found.header().stream()
        .flatMap(row -> row.cells().stream())
        .anyMatch(c -> c.contains("\0"))) {
      throw blocks.wrongEncoding(found.header().orElseThrow().line());
    }
    TableLayout layout = new TableLayout(intake, found.sample(), found.header());
    boolean spaced = found.header().map(Sample.Row::spaced).orElse(false);
    blocks.submitAll(
        dialect, block -> rows -> read(new Tokenizer(block, dialect, spaced), layout, rows));
  }

  private long read(Tokenizer row, TableLayout layout, RowSink rows) {
    TableLayout.Taker taker = layout.new Taker(rows, true);
    long records = 0;
    while (row.next()) {
      refuseUnclosedQuote(row);
      if (layout.isHeader(row)) {
        continue;
      }
      records++;
      if (row.flaw() == Flaw.STRAY_QUOTE && !layout.isTitle(row)) {
        taker.reject(row, "text follows a closing quote." + QUOTE_KEYS);
      } else {
        taker.take(row);
      }
    }
    return records;
  }

  private void refuseUnclosedQuote(Tokenizer row) {
    if (row.flaw() == Flaw.UNCLOSED_QUOTE) {
      throw new FormatException(
          intake.name(),
          row.flawLine(),
          "An unclosed quote starts here, so the rows after it cannot be told apart. Close it."
              + QUOTE_KEYS);
    }
  }

  private Trial bestTrial(Block head) {
    Optional<String> declared = intake.options().delimiter();
    if (declared.isPresent() || format == FileFormat.TSV) {
      Trial only = trial(head, declared.orElse("\t"));
      if (declared.isPresent() || only.merit() > 0) {
        return only;
      }
    }
    Trial best = trial(head, ",");
    ByteSearch search = new ByteSearch(head.bytes);
    for (String delimiter : DELIMITERS) {
      byte mark = (byte) delimiter.charAt(0);
      if (mark != ',' && search.either(mark, mark, head.from, head.to) < head.to) {
        Trial trial = trial(head, delimiter);
        boolean preferred =
            DELIMITERS.indexOf(delimiter) < DELIMITERS.indexOf(best.dialect().delimiter);
        if (trial.merit() > best.merit()
            || (trial.merit() == best.merit() && trial.sample().regularity() > 0 && preferred)) {
          best = trial;
        }
      }
    }
    return best;
  }

  private Trial trial(Block head, String delimiter) {
    DecodeOptions options = intake.options();
    boolean hive = delimiter.equals(Dialect.HIVE_DELIMITER);
    char quote = options.quote().orElse(hive ? (char) Dialect.NO_QUOTE : '"');
    Dialect dialect = new Dialect(delimiter, (byte) quote, options.backslashEscapes());
    Sample sample = sample(head, dialect);
    Optional<Sample.Row> header = sample.header(options.headerLine(), intake.matcher());
    int named = header.map(row -> intake.matcher().score(row.cells())).orElse(0);
    // Hive writes no header.
    if (hive && named == 0 && options.headerLine().isEmpty()) {
      header = Optional.empty();
    }
    return new Trial(dialect, sample, header, ((long) named << Integer.SIZE) + sample.regularity());
  }

  private Sample sample(Block head, Dialect dialect) {
    List<Sample.Row> rows = new ArrayList<>();
    Tokenizer row = new Tokenizer(head, dialect, false);
    int headerLine = intake.options().headerLine().orElse(0);
    while (rows.size() < Sample.ROWS && row.next() && row.flaw() != Flaw.UNCLOSED_QUOTE) {
      if (row.line() >= headerLine && !row.isBlank()) {
        intake.limitColumns(row.size());
        rows.add(new Sample.Row(row.line(), row.texts(), row.isSpaced()));
      }
    }
    return new Sample(rows);
  }
}
