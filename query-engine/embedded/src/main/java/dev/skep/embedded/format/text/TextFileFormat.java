package dev.skep.embedded.format.text;

import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.FileCopy;
import dev.skep.embedded.format.FileEncoder;
import dev.skep.embedded.format.FileEnds;
import dev.skep.embedded.format.FileFormat;
import dev.skep.embedded.format.FileScan;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.FormatNames;
import dev.skep.embedded.format.LineCount;
import dev.skep.embedded.format.LoadedFile;
import dev.skep.embedded.format.RecordDelimiter;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.engine.EngineException;
import dev.skep.engine.LocatedTable;
import dev.skep.formats.Compression;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.Position;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** {@code STORED AS TEXTFILE}: a row on each line, in the syntax of the table's SerDe. */
public final class TextFileFormat implements FileFormat {
  private static final String JSON_SERDE = "org.apache.hadoop.hive.serde2.JsonSerDe";
  private static final FormatNames NAMES =
      new FormatNames(
          StorageFormat.DEFAULT,
          Map.of("textfile", StorageFormat.DEFAULT.serde(), "jsonfile", JSON_SERDE),
          "org.apache.hadoop.mapred.TextInputFormat",
          "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
          Set.of("TextInputFormat", "LzoTextInputFormat", "DeprecatedLzoTextInputFormat"),
          "serialization.");

  /** Reads with Hadoop's and Hive's classes what Skep has no decoder for. */
  private final FileFormat general;

  public TextFileFormat(Function<FormatNames, FileFormat> general) {
    this.general = general.apply(NAMES);
  }

  private static boolean needsHive(
      FormatContext context, StorageFormat format, TableDefinition table) {
    return !LineFormat.knows(format) || RecordDelimiter.of(context, format, table).isPresent();
  }

  private static boolean needsHive(FormatContext context, ScanRequest request, ScannedFile file) {
    StorageFormat format = file.layoutOnRead(request.table()).format();
    return needsHive(context, RecordDelimiter.forFile(format, file), request.table());
  }

  @Override
  public FormatNames names() {
    return NAMES;
  }

  @Override
  public boolean isSelfDescribing() {
    return false;
  }

  @Override
  public boolean holdsInstants() {
    return true;
  }

  @Override
  public boolean isReadInJava() {
    return true;
  }

  @Override
  public ColumnMatching columnMatching(StorageFormat format) {
    return general.columnMatching(format);
  }

  @Override
  public HiveType storedType(StorageFormat format, HiveType declared) {
    return general.storedType(format, declared);
  }

  @Override
  public Optional<List<Column>> suppliedColumns(FormatContext context, TableDefinition table) {
    return LineFormat.knows(table.format())
        ? Optional.empty()
        : general.suppliedColumns(context, table);
  }

  @Override
  public LocatedTable.Layout layout(TableDefinition table) {
    if (!LineFormat.knows(table.format())
        || RecordDelimiter.declared(table.format(), table).isPresent()) {
      return general.layout(table);
    }
    return new LineFormat(
            table.format(), table.properties(), Position.startOf(table.name().toString()))
        .layout(table.columns().size());
  }

  @Override
  public boolean hasSignature(FileEnds ends) {
    return false;
  }

  @Override
  public long countRows(FormatContext context, TableDefinition table, LoadedFile file)
      throws IOException {
    if (needsHive(context, table.format(), table)) {
      return general.countRows(context, table, file);
    }
    long lines = file.compression() == Compression.NONE ? file.lines() : linesInside(context, file);
    LineFormat format = new LineFormat(table.format(), table.properties(), context.position());
    return Math.max(0, lines - format.headerLines() - format.footerLines());
  }

  /** Decompressing also finds a damaged file now, before it makes the table unreadable. */
  private static long linesInside(FormatContext context, LoadedFile file) {
    try (InputStream in = file.compression().open(file.copy())) {
      return new LineCount(context.executor()).add(in).lines();
    } catch (IOException e) {
      throw new EngineException(
          EngineException.Kind.DATA,
          "%s: %s is named as %s, but is damaged or is something else: %s."
              .formatted(context.position(), file.source(), file.compression(), e.getMessage()),
          e);
    }
  }

  @Override
  public List<FileScan> scan(FormatContext context, ScanRequest request, List<ScannedFile> files)
      throws IOException {
    Map<Boolean, List<ScannedFile>> byNeed =
        files.stream()
            .collect(Collectors.partitioningBy(file -> needsHive(context, request, file)));
    List<FileScan> scans =
        new ArrayList<>(new TextScans(context, request).of(byNeed.getOrDefault(false, List.of())));
    scans.addAll(general.scan(context, request, byNeed.getOrDefault(true, List.of())));
    return scans;
  }

  @Override
  public boolean canDerive(FormatContext context, ScanRequest request, List<ScannedFile> files) {
    return files.stream().noneMatch(file -> needsHive(context, request, file))
        && new TextScans(context, request).canDerive(files);
  }

  @Override
  public FileEncoder encoder(FormatContext context, TableDefinition table) {
    return LineFormat.knows(table.format())
        ? new TextEncoder(context, table)
        : general.encoder(context, table);
  }

  @Override
  public Optional<String> loss(FormatContext context, FileCopy file) throws IOException {
    ScanRequest request = new ScanRequest(file.table(), Map.of(), List.of(), context.position());
    if (needsHive(context, request, file.original())) {
      return Optional.of("its rows are not lines");
    }
    return new LineLoss(context, file).find();
  }
}
