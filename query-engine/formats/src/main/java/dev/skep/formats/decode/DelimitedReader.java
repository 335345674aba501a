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

  /** The first rows, as one delimiter divides them, and where they end. */
  private record Trial(
      Dialect dialect, Sample sample, Optional<Sample.Row> header, long merit, int end) {}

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
    blocks.submitAll(dialect, block -> rows -> read(block, dialect, spaced, layout, rows));
  }

  private long read(
      Block block, Dialect dialect, boolean spaced, TableLayout layout, RowSink rows) {
    Tokenizer row = new Tokenizer(block, dialect, spaced);
    PlainLines plain = new PlainLines(block, dialect, row, layout, rows);
    TableLayout.Taker taker = layout.new Taker(rows, true);
    long records = plain.take();
    for (; row.next(); records += plain.take()) {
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
    // A stray quote can cut the sample short.
    int end = best.sample().rows().size() == Sample.ROWS ? best.end() : head.to;
    for (String delimiter : DELIMITERS) {
      byte mark = (byte) delimiter.charAt(0);
      if (mark != ',' && search.first(mark, head.from, end) < end) {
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
    Tokenizer rows = new Tokenizer(head, dialect, false);
    Sample sample = sample(rows);
    Optional<Sample.Row> header = sample.header(options.headerLine(), intake.matcher());
    int named = header.map(row -> intake.matcher().score(row.cells())).orElse(0);
    // Hive writes no header.
    if (hive && named == 0 && options.headerLine().isEmpty()) {
      header = Optional.empty();
    }
    long merit = ((long) named << Integer.SIZE) + sample.regularity();
    return new Trial(dialect, sample, header, merit, rows.position());
  }

  private Sample sample(Tokenizer row) {
    List<Sample.Row> rows = new ArrayList<>();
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
