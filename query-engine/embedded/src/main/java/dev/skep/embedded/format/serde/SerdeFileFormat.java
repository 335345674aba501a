package dev.skep.embedded.format.serde;

import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.ColumnLoss;
import dev.skep.embedded.format.FileCopy;
import dev.skep.embedded.format.FileEncoder;
import dev.skep.embedded.format.FileEnds;
import dev.skep.embedded.format.FileFormat;
import dev.skep.embedded.format.FileScan;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.FormatNames;
import dev.skep.embedded.format.LoadedFile;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.embedded.session.HiveSettings;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.engine.EngineException;
import dev.skep.engine.LocatedTable;
import dev.skep.formats.serde.SerdeFiles;
import dev.skep.formats.udf.FunctionException;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A format whose InputFormat gives records, of which the table's SerDe makes rows.
 *
 * @param signature how its files start. Only a format that has one can be written.
 */
public record SerdeFileFormat(FormatNames names, Optional<String> signature) implements FileFormat {
  public static final SerdeFileFormat SEQUENCE_FILE =
      new SerdeFileFormat(
          new FormatNames(
              new StorageFormat("SEQUENCEFILE", SerdeNames.TEXT, Map.of()),
              Map.of("sequencefile", SerdeNames.TEXT),
              "org.apache.hadoop.mapred.SequenceFileInputFormat",
              "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat",
              Set.of("SequenceFileInputFormat"),
              "serialization."),
          Optional.of("SEQ\6"));

  public static final SerdeFileFormat RC_FILE =
      new SerdeFileFormat(
          new FormatNames(
              new StorageFormat("RCFILE", SerdeNames.BINARY_COLUMNS, Map.of()),
              Map.of("rcfile", SerdeNames.BINARY_COLUMNS),
              "org.apache.hadoop.hive.ql.io.RCFileInputFormat",
              "org.apache.hadoop.hive.ql.io.RCFileOutputFormat",
              Set.of("RCFileInputFormat", "ColumnarSerDe", "LazyBinaryColumnarSerDe"),
              "serialization."),
          Optional.of("RCF\1"));

  /** The file type of any other InputFormat is the clause that follows its STORED AS. */
  private static final String CLAUSE = "INPUTFORMAT '%s' OUTPUTFORMAT '%s'";

  /** Reads the files of the format with these names. */
  public static SerdeFileFormat reading(FormatNames names) {
    return new SerdeFileFormat(names, Optional.empty());
  }

  public static SerdeFileFormat ofClasses(String inputFormat, String outputFormat) {
    StorageFormat storage =
        new StorageFormat(CLAUSE.formatted(inputFormat, outputFormat), SerdeNames.TEXT, Map.of());
    return reading(
        new FormatNames(storage, Map.of(), inputFormat, outputFormat, Set.of(), "serialization."));
  }

  /** The reverse of {@link #ofClasses}. */
  public static Optional<SerdeFileFormat> ofFileType(String fileType) {
    Matcher clause = Pattern.compile(CLAUSE.formatted("(.*)", "(.*)")).matcher(fileType);
    return clause.matches()
        ? Optional.of(ofClasses(clause.group(1), clause.group(2)))
        : Optional.empty();
  }

  @Override
  public boolean isSelfDescribing() {
    return false;
  }

  @Override
  public boolean isReadInJava() {
    return true;
  }

  @Override
  public ColumnMatching columnMatching(StorageFormat format) {
    return format.serde().endsWith("JsonSerDe")
        ? ColumnMatching.BY_NAME
        : ColumnMatching.BY_POSITION;
  }

  /** OpenCSVSerde gives only strings, whatever types are declared. */
  @Override
  public HiveType storedType(StorageFormat format, HiveType declared) {
    return format.serde().endsWith(".OpenCSVSerde") ? HiveType.Primitive.STRING : declared;
  }

  @Override
  public Optional<String> serdeOf(String storedAs, SessionState session) {
    return FileFormat.super
        .serdeOf(storedAs, session)
        .map(serde -> equals(RC_FILE) ? session.get(HiveSettings.RCFILE_SERDE) : serde);
  }

  @Override
  public void checkSerde(String className, Position position) {
    if (equals(RC_FILE) && SerdeNames.isHives(className) && !className.endsWith("ColumnarSerDe")) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          position,
          "The SerDe %s cannot read RCFILE. Use %s or %s."
              .formatted(className, SerdeNames.BINARY_COLUMNS, SerdeNames.TEXT_COLUMNS));
    }
  }

  /** Asking takes a second, so Hive's SerDes that take any columns are not asked. */
  @Override
  public Optional<List<Column>> suppliedColumns(FormatContext context, TableDefinition table) {
    if (signature.isPresent() && SerdeNames.takesAnyColumns(table.format().serde())) {
      return Optional.empty();
    }
    SerdeTable classes = new SerdeTable(context, names, table);
    try {
      return Optional.of(SerdeFiles.load().columns(classes.of(table.layout())));
    } catch (FunctionException e) {
      throw classes.unusable(table.format(), e, context.position());
    }
  }

  @Override
  public LocatedTable.Layout layout(TableDefinition table) {
    LocatedTable.Format kind =
        signature.isPresent() ? LocatedTable.Format.OTHER : LocatedTable.Format.UNKNOWN;
    return new LocatedTable.Layout(kind, Optional.empty(), 0);
  }

  @Override
  public boolean hasSignature(FileEnds ends) {
    return signature.equals(Optional.of(ends.head()));
  }

  /** Only a user's InputFormat knows its files. */
  @Override
  public boolean mayRead(String fileType) {
    return signature.isEmpty() || FileFormat.super.mayRead(fileType);
  }

  @Override
  public long countRows(FormatContext context, TableDefinition table, LoadedFile file)
      throws IOException {
    SerdeFiles.Classes classes = new SerdeTable(context, names, table).of(table.layout());
    var data = new SerdeFiles.DataPath(file.copy(), file.source(), Files.size(file.copy()));
    try {
      return SerdeFiles.load().countRows(classes, data, context.executor()::proceed);
    } catch (IOException e) {
      context.executor().checkpoint();
      throw new EngineException(
          EngineException.Kind.DATA, context.position() + ": " + e.getMessage(), e);
    }
  }

  @Override
  public List<FileScan> scan(FormatContext context, ScanRequest request, List<ScannedFile> files)
      throws IOException {
    return new SerdeScans(context, request, new SerdeTable(context, names, request.table()))
        .of(files.stream().map(file -> withOwnBinaryTypes(file, request.table())).toList());
  }

  @Override
  public FileEncoder encoder(FormatContext context, TableDefinition table) {
    if (signature.isEmpty()) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          context.position(),
          "Skep reads files with %s and %s, but cannot write them. Write to a table of another format, or LOAD DATA."
              .formatted(names.inputFormat(), table.format().serde()));
    }
    return new SerdeEncoder(context, table, new SerdeTable(context, names, table));
  }

  /**
   * A binary file that was loaded into an older partition has the types that the table had then.
   */
  private static ScannedFile withOwnBinaryTypes(ScannedFile file, TableDefinition table) {
    FileLayout partition = file.partitionLayout();
    return SerdeNames.isBinary(partition.format().serde())
            && !file.layoutOnRead(table).columns().equals(partition.columns())
        ? new ScannedFile(file.partition(), file.file().layout(), file.file(), file.local())
        : file;
  }

  @Override
  public Optional<TableColumn> misread(FileLayout before, List<TableColumn> after) {
    if (!SerdeNames.isBinary(before.format().serde())) {
      return Optional.empty();
    }
    return IntStream.range(0, Math.min(before.columns().size(), after.size()))
        .filter(i -> !encodedAlike(before.columns().get(i).type(), after.get(i).type()))
        .mapToObj(before.columns()::get)
        .findFirst();
  }

  /** A binary decimal holds its own scale, and an INT and a BIGINT are both of variable length. */
  private static boolean encodedAlike(HiveType from, HiveType to) {
    return from.equals(to)
        || (from instanceof HiveType.DecimalType && to instanceof HiveType.DecimalType)
        || (from instanceof HiveType.VarcharType && to.isText())
        || (from == HiveType.Primitive.INT && to == HiveType.Primitive.BIGINT);
  }

  @Override
  public Optional<String> loss(FormatContext context, FileCopy file) throws IOException {
    DataFile old = file.original().file();
    if (old.note().inserted() && old.layout().format().equals(file.table().format())) {
      return ColumnLoss.ofOwnFile(file);
    }
    return SyncMarks.areTheOnlyDifference(old.localFile(), file.wholeCopy().get().path())
        ? Optional.empty()
        : Optional.of(
            "writing its rows again gives other bytes, so it may hold more than the table shows");
  }
}
