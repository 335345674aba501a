package dev.skep.embedded.storage;

import static java.util.stream.Collectors.toSet;

import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.context.ScratchFiles;
import dev.skep.embedded.context.StatementTurn;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.format.CopiedFile;
import dev.skep.embedded.format.FileEncoder;
import dev.skep.embedded.format.FileFailure;
import dev.skep.embedded.format.FileScan;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.Interchange;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.StagedFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes a query's rows into staged files of a table's format, named as Hive names them. */
public final class TableWriter {
  /** Files that total less than this are rewritten, so that a small partition is one file. */
  private static final long SMALL_BYTES = 16 << 20;

  private final FormatContext context;
  private final ScratchFiles scratch;
  private final StatementTurn turn;
  private final TableDefinition table;
  private final FileEncoder encoder;

  TableWriter(
      FormatContext context, ScratchFiles scratch, StatementTurn turn, TableDefinition table) {
    this.scratch = scratch;
    this.turn = turn;
    this.context = context;
    this.table = table;
    FileFormats.of(table.format()).requireTypes(table.columns(), context.position());
    this.encoder = FileFormats.of(table.format()).encoder(context, table);
  }

  private static String stem(int number) {
    String digits = Integer.toString(number);
    return "0".repeat(Math.max(0, 6 - digits.length())) + digits + "_0";
  }

  /**
   * The files of each partition that got rows, by its dynamic values.
   *
   * @param check is shown the partitions' values as early as can be, and throws to refuse them
   */
  public Map<List<String>, List<StagedFile>> write(
      WritePlan plan, Consumer<Set<List<String>>> check) {
    if (!plan.partitionValues().isEmpty() || plan.streams() instanceof WritePlan.Numbered) {
      Copier copier = newCopier();
      return turn.outOfTurn(() -> writeSplit(plan, copier, check));
    }
    String query =
        plan.namedRows()
            .filter(rows -> encoder.copiesInterchange())
            .orElseGet(() -> plan.encoded(plan.rows(), encoder));
    Supplier<List<CopiedFile>> copy = copying(query, plan);
    return turn.outOfTurn(() -> finish(copy.get()));
  }

  /** Another table's files as this table's, without rewriting them. Empty unless that is exact. */
  public Optional<List<StagedFile>> link(TableDefinition source, List<DataFile> files) {
    if (!encoder.acceptsInterchangeFiles()
        || !source.format().fileType().equals(Interchange.STORAGE.fileType())
        || !source.schema().columns().equals(table.schema().columns())
        || (files.size() > 1 && files.stream().mapToLong(DataFile::bytes).sum() < SMALL_BYTES)
        || !files.stream()
            .allMatch(file -> file.note().inserted() && file.layout().equals(source.layout()))) {
      return Optional.empty();
    }
    List<CopiedFile> copies = new ArrayList<>();
    for (DataFile file : files) {
      long rows = file.rows().orElseGet(() -> countRows(file));
      if (rows > 0) {
        copies.add(new CopiedFile(file.localFile(), OptionalLong.of(rows), file.note().bounds()));
      }
    }
    return Optional.of(finish(copies).getOrDefault(List.of(), List.of()));
  }

  /** A file without rows, as an empty bucket has. */
  public StagedFile writeEmpty() {
    return encoder.finish(List.of(new FileEncoder.Draft(emptyFile(newCopier()), stem(0)))).get(0);
  }

  private Copier newCopier() {
    return new Copier(context.executor()::forEach, scratch.newPath(), table.columns());
  }

  private long countRows(DataFile file) {
    try {
      return Interchange.countRows(file.localFile());
    } catch (IOException e) {
      throw FileFailure.of("Cannot read " + file.location(), e, context.position());
    }
  }

  /** Reserves the scratch paths now, and returns the copy, which may run out of turn. */
  private Supplier<List<CopiedFile>> copying(String query, WritePlan plan) {
    Copier copier = newCopier();
    if (plan.streams() instanceof WritePlan.BySize size) {
      return () -> copier.copyBySize(query, encoder.options(), size.bytes());
    }
    String options = encoder.options() + (plan.anyOrder() ? ", PRESERVE_ORDER false" : "");
    Path file = encoder.finishedExtension().map(scratch::newDataPath).orElseGet(scratch::newPath);
    return () -> List.of(copier.copy(query, options, file));
  }

  private Map<List<String>, List<StagedFile>> finish(List<CopiedFile> copies) {
    List<FileEncoder.Draft> drafts = new ArrayList<>();
    for (CopiedFile copied : copies) {
      drafts.add(new FileEncoder.Draft(copied, stem(drafts.size())));
    }
    List<StagedFile> files =
        encoder.finish(drafts).stream().filter(file -> file.rows().orElseThrow() > 0).toList();
    return files.isEmpty() ? Map.of() : Map.of(List.of(), files);
  }

  private Map<List<String>, List<StagedFile>> writeSplit(
      WritePlan plan, Copier copier, Consumer<Set<List<String>>> check) {
    int width = plan.partitionValues().size();
    List<String> keyValues = new ArrayList<>(plan.partitionValues());
    WritePlan.Numbered numbered =
        plan.streams() instanceof WritePlan.Numbered streams ? streams : null;
    if (numbered != null) {
      keyValues.add(numbered.number());
    }
    RowSplitter splitter =
        new RowSplitter(context.executor(), copier, encoder, table.columns(), plan, keyValues);
    long mostKeys = plan.mostPartitions() * (numbered == null ? 1 : numbered.count());
    Consumer<Collection<List<String>>> checkKeys =
        found -> check.accept(found.stream().map(key -> key.subList(0, width)).collect(toSet()));

    Map<List<String>, Map<Integer, CopiedFile>> partitions = new LinkedHashMap<>();
    splitter
        .split(mostKeys, checkKeys)
        .forEach(
            (key, whole) -> {
              int number = numbered == null ? 0 : Integer.parseInt(key.get(width));
              partitions
                  .computeIfAbsent(key.subList(0, width), values -> new TreeMap<>())
                  .put(number, whole);
            });
    List<FileEncoder.Draft> drafts = new ArrayList<>();
    int buckets = numbered != null && numbered.buckets() ? numbered.count() : 0;
    for (Map<Integer, CopiedFile> streams : partitions.values()) {
      for (int bucket = 0; bucket < buckets; bucket++) {
        streams.computeIfAbsent(bucket, number -> emptyFile(copier));
      }
      streams.forEach((number, file) -> drafts.add(new FileEncoder.Draft(file, stem(number))));
    }
    Iterator<StagedFile> finished = encoder.finish(drafts).iterator();
    Map<List<String>, List<StagedFile>> files = new LinkedHashMap<>();
    partitions.forEach(
        (values, streams) ->
            files.put(values, Stream.generate(finished::next).limit(streams.size()).toList()));
    return files;
  }

  private CopiedFile emptyFile(Copier copier) {
    StringJoiner nulls = new StringJoiner(", ", "(SELECT ", ")");
    for (int i = 0; i < table.columns().size(); i++) {
      nulls.add(FileScan.missing(table.columns().get(i).type()) + " AS " + CompiledQuery.column(i));
    }
    String none = "SELECT " + encoder.selectList() + " FROM " + nulls + " AS written LIMIT 0";
    return copier.copy(none, encoder.options());
  }
}
