package dev.skep.embedded.format;

import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.session.SessionState;
import dev.skep.engine.LocatedTable;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.Position;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A file format of tables, as in {@code STORED AS}. An implementation is stateless, has a package
 * of its own, and is listed in {@code FileFormats}. It loads its libraries only when it is used.
 */
public interface FileFormat {
  /** How a file's values are matched to a table's columns, which limits ALTER TABLE. */
  enum ColumnMatching {
    BY_NAME,
    BY_POSITION,
    /** By position, and Hive refuses to drop or reorder columns. */
    BY_FIXED_POSITION
  }

  FormatNames names();

  /** Whether a file holds its columns' names and types, and so needs no SerDe properties. */
  boolean isSelfDescribing();

  /** Whether Hive shows the fields of a struct from these files in their declared letter case. */
  default boolean keepsFieldCase() {
    return isSelfDescribing();
  }

  /** Whether Java decodes the files. Only then can a scan give each row's position. */
  boolean isReadInJava();

  /** Whether a scan of some columns reads only their bytes. */
  default boolean isColumnar() {
    return false;
  }

  /** Whether its reader skips rows by {@link ScanRequest#ranges}, which are not computed if not. */
  default boolean skipsRows() {
    return false;
  }

  /** Whether {@link #scan} fetches what it needs of a remote file. If not, it gets a whole copy. */
  default boolean readsRanges() {
    return false;
  }

  ColumnMatching columnMatching(StorageFormat format);

  /** The type that a column of a declared type has: another if the format cannot hold that one. */
  default HiveType storedType(StorageFormat format, HiveType declared) {
    return declared;
  }

  /** The SerDe that a word after {@code STORED AS} implies, if the word is this format's. */
  default Optional<String> serdeOf(String storedAs, SessionState session) {
    return Optional.ofNullable(names().storedAs().get(storedAs));
  }

  /**
   * A new table's columns, if its SerDe decides them and not the column list, which may be empty.
   */
  default Optional<List<Column>> suppliedColumns(FormatContext context, TableDefinition table) {
    return Optional.empty();
  }

  /** The property that gives a table's columns, if it has one that this format follows. */
  default Optional<SchemaSource> schemaSource(TableDefinition table) {
    return Optional.empty();
  }

  /** The same, even if the table has another format now. Its older files are still read by it. */
  default Optional<SchemaSource> schemaProperty(TableDefinition table) {
    return Optional.empty();
  }

  /**
   * Those of the {@link #schemaSource}, or else the table's own. Throws if no file can hold them.
   */
  default List<TableColumn> columns(TableDefinition table, Position position) {
    return table.columns();
  }

  /**
   * Whether it reads and writes TIMESTAMP WITH LOCAL TIME ZONE. If not, such a column is refused.
   */
  default boolean holdsInstants() {
    return false;
  }

  /** Throws if one of these columns has a type that the format can neither read nor write. */
  default void requireTypes(List<TableColumn> columns, Position position) {
    for (TableColumn column : columns) {
      if (!holdsInstants() && column.type().holdsInstants()) {
        throw new HiveQlException(
            HiveQlException.Code.UNSUPPORTED,
            position,
            "The column %s is %s, which only PARQUET, ORC and TEXTFILE tables can hold."
                .formatted(column.name(), column.type()));
      }
    }
  }

  /** Throws if the format cannot use a SerDe. */
  default void checkSerde(String className, Position position) {}

  /** Throws for table properties with which no file could be written, such as an unknown codec. */
  default void checkWriteProperties(Map<String, String> properties, Position position) {}

  /** Describes the table's files to tasks that put files into its LOCATION. */
  LocatedTable.Layout layout(TableDefinition table);

  /** Whether a file's first and last bytes are this format's signature. */
  boolean hasSignature(FileEnds ends);

  /** Whether a file whose signature shows this type may be one of the format's. */
  default boolean mayRead(String fileType) {
    return fileType.equals(names().fileType());
  }

  /** Counts the rows of a file that LOAD DATA has copied, and throws if the file is damaged. */
  long countRows(FormatContext context, TableDefinition table, LoadedFile file) throws IOException;

  /** Prepares to read files. The scans are valid until the statement ends. */
  List<FileScan> scan(FormatContext context, ScanRequest request, List<ScannedFile> files)
      throws IOException;

  /** Whether {@link #scan} can compute the request's derived columns. If not, SQL does. */
  default boolean canDerive(FormatContext context, ScanRequest request, List<ScannedFile> files) {
    return false;
  }

  /**
   * What a file holds that a copy of its rows lacks, though the table reads both alike: a column
   * that it does not show, or digits that it drops. The answer is a clause for a message.
   */
  Optional<String> loss(FormatContext context, FileCopy file) throws IOException;

  /** A hint that the table is about to be written, to load classes in the background. */
  default void warmUp(TableDefinition table) {}

  /** Throws if the table cannot be written with the session's settings. Touches no file. */
  FileEncoder encoder(FormatContext context, TableDefinition table);

  /**
   * A column that would be misread from files that were made for {@code before}, if nothing records
   * that and they are read as {@code after}.
   */
  default Optional<TableColumn> misread(FileLayout before, List<TableColumn> after) {
    return Optional.empty();
  }
}
