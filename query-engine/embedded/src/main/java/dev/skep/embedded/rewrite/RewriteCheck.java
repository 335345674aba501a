package dev.skep.embedded.rewrite;

import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.format.FileCopy;
import dev.skep.embedded.format.FileFailure;
import dev.skep.embedded.format.FileFormat;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.embedded.query.RowDigest;
import dev.skep.embedded.session.HiveSettings;
import dev.skep.embedded.staging.UniqueIds;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.embedded.storage.TableReader;
import dev.skep.embedded.storage.TableStorage;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.formats.io.Locations;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.tree.RowChange;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.ResultSet;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Refuses to rewrite a file if that would alter more than the statement asks for. The format looks
 * for what the table does not show, and a trial copy proves that the rest reads back the same.
 */
record RewriteCheck(TableStorage storage, TableDefinition table, RowChange statement) {
  /** Unlike a STRING, it ignores the padding that only some writers store. */
  private static final HiveType LONGEST_CHAR = new HiveType.CharType(255);

  /** The names that Hive, Spark and Trino give their results, and never give again in place. */
  private static final Pattern QUERY_RESULT = Pattern.compile("(\\d{6,}_\\d|part-).*");

  /**
   * The copy has a new name in the partition's own folder, which matters to whoever else writes or
   * reads an external table's files.
   */
  void requireMovable(ScannedFile file, String partitionFolder) {
    String location = file.file().location();
    String name = file.file().name();
    boolean isInSubfolder =
        !Locations.withoutFileScheme(location)
            .equals(Locations.child(Locations.withoutFileScheme(partitionFolder), name));
    if (table.external() && isInSubfolder) {
      throw statement.error(
          Code.UNSUPPORTED,
          "%s would move the rows of %s out of their subfolder. Change them through a table or partition whose LOCATION is that subfolder."
              .formatted(statement.verb(), location));
    } else if (table.external()
        && !UniqueIds.isUniqueName(name)
        && !QUERY_RESULT.matcher(name).matches()
        && !storage.formats().session().get(HiveSettings.REWRITE_DELIVERED)) {
      throw statement.error(
          Code.UNSUPPORTED,
          "%s would replace %s with a file of another name. If its producer delivered it again, every row would be there twice. If that cannot happen, SET %s=true."
              .formatted(statement.verb(), location, HiveSettings.REWRITE_DELIVERED));
    }
  }

  void requirePlain(ScannedFile file) {
    if (file.file().acid().isPresent()) {
      throw statement.error(
          Code.UNSUPPORTED,
          "%s is one of Hive's transactional tables, which Skep only reads. Change it in Hive."
              .formatted(table.name()));
    }
  }

  /** Two partitions can have one LOCATION. */
  void requireUnshared(List<ChangedRows.InFile> changed) {
    Map<String, Long> uses =
        storage.formats().fileNumbers().all().stream()
            .collect(Collectors.groupingBy(each -> each.file().location(), Collectors.counting()));
    for (ChangedRows.InFile file : changed) {
      if (uses.getOrDefault(file.scanned().file().location(), 0L) > 1) {
        throw statement.error(
            Code.UNSUPPORTED,
            "%s cannot change %s, because several partitions read it. Give each its own LOCATION."
                .formatted(statement.verb(), file.scanned().file().location()));
      }
    }
  }

  boolean hasTableLayout(ScannedFile file) {
    FileLayout own = file.file().layout();
    FileLayout partition =
        table.partitionColumns().isEmpty() ? table.layout() : file.partitionLayout();
    return own.format().fileType().equals(table.format().fileType())
        && partition.format().fileType().equals(table.format().fileType())
        && (format().isSelfDescribing() || partition.format().equals(table.format()))
        && own.bucketing().equals(table.bucketing())
        && partition.bucketing().equals(table.bucketing());
  }

  void requireTableLayout(ScannedFile file) {
    if (!hasTableLayout(file)) {
      throw refusal(file, "it has another format or other buckets than the table has now");
    }
  }

  /** Whether Skep wrote the file with just the columns that it would write now. */
  boolean isSurelyExact(ScannedFile file) {
    return format().isSelfDescribing()
        && format().schemaSource(table).isEmpty()
        && file.file().note().inserted()
        && file.file().layout().equals(table.layout());
  }

  /**
   * {@code copy} has the file's rows in order, but for those that the query {@code deleted} names.
   */
  void requireSame(
      ScannedFile file, StagedFile copy, String deleted, Supplier<StagedFile> wholeCopy) {
    FormatContext context = storage.formats();
    BitSet gone = new BitSet();
    context.executor().forEach(deleted, row -> gone.set(Math.toIntExact(row.getLong(1))));
    try {
      Optional<String> loss =
          format()
              .loss(
                  context,
                  new FileCopy(
                      table,
                      file,
                      copy,
                      row -> gone.get(Math.toIntExact(row)),
                      gone.isEmpty() ? () -> copy : wholeCopy));
      if (loss.isPresent()) {
        throw refusal(file, loss.get());
      }
      TableDefinition uncut = format().isSelfDescribing() ? withUncutText() : table;
      TableReader reader = storage.reader();
      String before =
          "(FROM %s ANTI JOIN (%s) USING (%s))"
              .formatted(reader.numberedRows(uncut, file), deleted, TableReader.ROW);
      String after = reader.numberedRows(uncut, inPlaceOf(file, copy));
      if (!RowDigest.of(uncut, before, context.executor())
          .equals(RowDigest.of(uncut, after, context.executor()))) {
        throw refusal(file, "some of its values would be cut, or read back as others");
      } else if (format().isSelfDescribing()
          && format().isReadInJava()
          && !file.file().note().inserted()
          && hasMendedText(before)) {
        throw refusal(file, "it holds text that may not be UTF-8");
      }
    } catch (IOException e) {
      throw FileFailure.of("Cannot read " + file.file().location(), e, statement.position());
    }
  }

  /** The copy as the partition would read it. */
  private ScannedFile inPlaceOf(ScannedFile file, StagedFile copy) throws IOException {
    String path = copy.path().toString();
    DataFile data =
        new DataFile(
            path,
            "",
            path,
            Files.size(copy.path()),
            copy.rows(),
            copy.note(),
            table.layout(),
            DataFile.Fetcher.ALREADY_LOCAL);
    return new ScannedFile(file.partition(), file.partitionLayout(), data);
  }

  /** A reader cuts text to the length of its column, which would hide the difference. */
  private TableDefinition withUncutText() {
    UnaryOperator<HiveType> uncut =
        leaf ->
            leaf instanceof HiveType.CharType
                ? LONGEST_CHAR
                : leaf.isText() ? HiveType.Primitive.STRING : leaf;
    return table.toBuilder()
        .columns(
            table.columns().stream()
                .map(column -> column.withType(column.type().mapLeaves(uncut)))
                .toList())
        .build();
  }

  /** Java's readers put U+FFFD in the place of bytes that they cannot decode. */
  private boolean hasMendedText(String rows) {
    StringJoiner any = new StringJoiner(" OR ").add("false");
    for (int i = 0; i < table.columns().size(); i++) {
      HiveType type = table.columns().get(i).type();
      if (type.isText() || type.isComplex()) {
        any.add("contains(CAST(%s AS VARCHAR), chr(65533))".formatted(CompiledQuery.column(i)));
      }
    }
    return storage
        .formats()
        .executor()
        .query("SELECT 1 FROM %s WHERE %s LIMIT 1".formatted(rows, any), ResultSet::next);
  }

  private FileFormat format() {
    return FileFormats.of(table.format());
  }

  private HiveQlException refusal(ScannedFile file, String reason) {
    return statement.error(
        Code.UNSUPPORTED,
        "%s cannot rewrite %s without altering other values: %s. Make the table show all that the file holds. Or, to keep only what it shows, first rewrite %s from itself with INSERT OVERWRITE."
            .formatted(
                statement.verb(),
                file.file().location(),
                reason,
                (table.name() + " " + file.partition()).strip()));
  }
}
