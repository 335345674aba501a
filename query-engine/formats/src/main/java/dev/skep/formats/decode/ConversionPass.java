package dev.skep.formats.decode;

import dev.skep.duckdb.vector.RowBuffer;
import dev.skep.formats.FormatException;
import dev.skep.formats.TypedRows.Heading;
import dev.skep.formats.convert.ValueReader;
import dev.skep.formats.convert.ValueReader.ColumnTarget;
import dev.skep.formats.parquet.ParquetOutput;
import dev.skep.formats.reader.Binding;
import dev.skep.formats.reader.ColumnMatcher;
import dev.skep.formats.reader.DecoderLimits;
import dev.skep.formats.reader.DecoderSource;
import dev.skep.formats.reader.Pass;
import dev.skep.formats.reader.WantedColumn;
import dev.skep.formats.spelling.ColumnRules;
import dev.skep.formats.spelling.FileConventions;
import dev.skep.formats.spelling.Spellings;
import dev.skep.formats.value.BadValue;
import dev.skep.formats.value.ColumnNames;
import dev.skep.formats.value.ValueSink;
import dev.skep.hiveql.Column;
import dev.skep.work.Monitor;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** The pass that writes the rows that fit the wanted columns, and the rest as rejects. */
final class ConversionPass implements Pass, Closeable {
  private static final int ROWS_PER_HEARTBEAT = 256;

  private record OriginColumn(RowOrigin origin, ValueSink sink) {}

  private record Reject(long line, String reason, String record) {}

  private final ColumnMatcher matcher;
  private final List<WantedColumn> wanted;
  private final List<Column> columns;
  private final Spellings spellings;
  private final Map<DecoderSource, FileConventions> conventions;
  private final int batchBytes;
  private final Monitor monitor;
  private final ParquetCopies copies;
  private final ParquetOutput rowOutput;
  private final ParquetOutput rejectOutput;
  private final Set<String> unread = new LinkedHashSet<>();
  private final Set<DecoderSource> withRows = new HashSet<>();
  private final Map<DecoderSource, String> firstRejects = new LinkedHashMap<>();

  /** The columns whose type each source declares, so that it was never a guess. */
  private final IdentityHashMap<DecoderSource, Set<String>> typedBySource = new IdentityHashMap<>();

  private RowBuffer rejectRows;
  private long read;
  private long skipped;

  /**
   * @param settled what an earlier pass found about the sources that it read wrongly
   * @param writers how many threads write the rows; only one keeps their order
   */
  ConversionPass(
      List<WantedColumn> wanted,
      Spellings spellings,
      Map<DecoderSource, FileConventions> settled,
      Path folder,
      DecoderLimits limits,
      int writers,
      Monitor monitor)
      throws IOException {
    this.wanted = wanted;
    matcher = new ColumnMatcher(wanted.stream().filter(c -> RowOrigin.of(c).isEmpty()).toList());
    if (matcher.wanted().isEmpty()) {
      throw new FormatException(
          "columns", "Each says only where a row came from. Declare one of the source's too.");
    }
    this.columns = wanted.stream().map(WantedColumn::column).toList();
    this.spellings = spellings;
    this.conventions = new LinkedHashMap<>(settled);
    this.batchBytes = limits.batchBytes();
    this.monitor = monitor;
    OptionalLong memory = limits.duckDbBytes();
    copies = new ParquetCopies(columns, folder, memory, monitor);
    Path rows = folder.resolve("rows.parquet");
    Path rejects = folder.resolve("rejects.parquet");
    rowOutput = new ParquetOutput(rows, columns, writers, memory, monitor);
    rejectOutput = new ParquetOutput(rejects, Decoded.REJECT_COLUMNS, 1, memory, monitor);
    rejectRows = rejectOutput.buffer();
  }

  @Override
  public ColumnMatcher matcher() {
    return matcher;
  }

  @Override
  public void leavesOut(Collection<String> names) {
    names.stream()
        .takeWhile(name -> unread.size() <= ColumnNames.MAX_REPORTED)
        .forEach(unread::add);
  }

  @Override
  public boolean needsRows(DecoderSource source, List<Heading> headings, Binding binding) {
    for (int i = 0; i < binding.positions.length; i++) {
      int position = binding.positions[i];
      if (position != Binding.ABSENT
          && headings.get(position).type().isPresent()
          && headings.get(position).type().get().equals(matcher.wanted().get(i).column().type())) {
        typedBySource.computeIfAbsent(source, key -> new HashSet<>()).add(binding.columns.get(i));
      }
    }
    return true;
  }

  @Override
  public boolean copy(CopyableRows file, Binding binding) throws IOException {
    if (!spellings.nullValues().isEmpty()
        || matcher.wanted().size() < wanted.size()
        || !file.fits(binding.positions, columns)) {
      return false;
    }
    read += file.count();
    copies.copy(file, binding.positions);
    return true;
  }

  @Override
  public boolean copyLikeLast(Record shape, Path file, long rows) throws IOException {
    boolean taken = copies.copyLikeLast(shape, file);
    read += taken ? rows : 0;
    return taken;
  }

  @Override
  public BatchSink batchSink(DecoderSource source, boolean semicolons) {
    return new ConvertedBatch(source, semicolons);
  }

  /** The right conventions for each source whose numbers or dates were read by the wrong ones. */
  Map<DecoderSource, FileConventions> misread() {
    Map<DecoderSource, FileConventions> again = new HashMap<>();
    conventions.forEach(
        (source, file) -> file.settle(source.name()).ifPresent(right -> again.put(source, right)));
    return again;
  }

  Decoded finish() throws IOException {
    matcher.finish(monitor);
    Map<String, String> units = new HashMap<>();
    conventions.forEach((source, file) -> file.requireOneUnit(source.name(), units));
    rejectOutput.write(rejectRows);
    long written = rowOutput.finish();
    long rejected = rejectOutput.finish();
    List<Path> files = new ArrayList<>(copies.finish());
    if (written > 0) {
      files.add(rowOutput.file);
    }
    List<Path> rejects = rejected > 0 ? List.of(rejectOutput.file) : List.of();
    firstRejects.keySet().removeAll(withRows);
    Optional<String> unreadable = firstRejects.values().stream().findFirst();
    return new Decoded(
        files,
        rejects,
        read,
        copies.rows() + written,
        rejected,
        skipped,
        List.copyOf(unread),
        unreadable);
  }

  private void write(DecoderSource source, Reject reject) throws IOException {
    firstRejects.computeIfAbsent(
        source, absent -> source.name() + ":" + reject.line() + ": " + reject.reason());
    rejectRows.column(0).addText(source.name());
    rejectRows.column(1).addLong(reject.line());
    rejectRows.column(2).addText(reject.reason());
    rejectRows.column(3).addText(reject.record());
    rejectRows.endRow();
    if (rejectRows.bytes() >= batchBytes) {
      rejectOutput.write(rejectRows);
      rejectRows = rejectOutput.buffer();
    }
  }

  @Override
  public void close() throws IOException {
    try (rejectOutput) {
      rowOutput.close();
    }
  }

  /** One batch. */
  private final class ConvertedBatch implements BatchSink {
    private final DecoderSource source;
    private final FileConventions file;
    private final FileConventions evidence;
    private final RowBuffer buffer = rowOutput.buffer();
    private final Map<String, ValueSink> readers = new HashMap<>();
    private final List<Reject> rejects = new ArrayList<>();
    private final List<OriginColumn> origins = new ArrayList<>();
    private final Set<String> unbound = new LinkedHashSet<>();
    private long line;
    private long rejectBytes;
    private long skips;
    private long begun;

    ConvertedBatch(DecoderSource source, boolean semicolons) {
      this.source = source;
      file = conventions.computeIfAbsent(source, absent -> new FileConventions());
      evidence = file.fork(semicolons);
      Set<String> typed = typedBySource.getOrDefault(source, Set.of());
      for (int i = 0; i < columns.size(); i++) {
        Column column = columns.get(i);
        ColumnRules rules = wanted.get(i).rules();
        rules = rules.inferred() && typed.contains(column.name()) ? ColumnRules.DECLARED : rules;
        ValueSink reader =
            ValueReader.of(new ColumnTarget(column, rules, buffer.column(i), spellings, evidence));
        readers.put(column.name(), reader);
        RowOrigin.of(wanted.get(i))
            .ifPresent(origin -> origins.add(new OriginColumn(origin, reader)));
      }
    }

    @Override
    public ValueSink column(String name) {
      return Objects.requireNonNull(readers.get(name), name);
    }

    @Override
    public Optional<ValueSink> unbound(String name) {
      unbound.add(name);
      return Optional.empty();
    }

    @Override
    public void beginRow(long line) {
      this.line = line;
      evidence.atLine(line);
      if (++begun % ROWS_PER_HEARTBEAT == 0) {
        monitor.advanced();
      }
    }

    @Override
    public void endRow() {
      addOrigins(line, 1);
      buffer.endRow();
    }

    @Override
    public void endRows(long firstLine, int count, Set<Integer> rejected) {
      addOrigins(firstLine, count);
      buffer.endRows(count, rejected);
    }

    private void addOrigins(long firstLine, int count) {
      for (int i = 0; i < origins.size(); i++) {
        OriginColumn column = origins.get(i);
        try {
          for (int row = 0; row < count; row++) {
            column.sink().value(column.origin().value(source, firstLine + row));
          }
        } catch (BadValue bad) {
          throw new FormatException(source.name(), bad.reason());
        }
      }
    }

    @Override
    public void reject(long line, String reason, String record) {
      buffer.discardRow();
      rejects.add(new Reject(line, reason, record));
      rejectBytes += reason.length() + record.length();
    }

    @Override
    public void skip() {
      skips++;
    }

    @Override
    public boolean isFull() {
      return buffer.bytes() + rejectBytes >= batchBytes;
    }

    @Override
    public void collect(long records) throws IOException {
      read += records;
      skipped += skips;
      if (records > skips + rejects.size()) {
        withRows.add(source);
      }
      rowOutput.write(buffer);
      for (Reject reject : rejects) {
        write(source, reject);
      }
      file.add(evidence);
      leavesOut(evidence.unreadMembers());
      leavesOut(unbound);
    }
  }
}
