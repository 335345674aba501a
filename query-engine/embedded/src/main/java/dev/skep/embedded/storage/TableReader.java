package dev.skep.embedded.storage;

import static java.util.stream.Collectors.joining;

import dev.skep.embedded.StatementContext;
import dev.skep.embedded.catalog.DataFile;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.StorageFormat.FileType;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.expression.Casts;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.formats.duckdb.JavaScan;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.Primitive;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Turns a table's chosen partitions into a DuckDB relation. */
public final class TableReader {
  public static final String FILE_NAME = "input__file__name";

  /** A number that grows in the order in which one thread would read the rows. */
  public static final String POSITION = ":position";

  private final StatementContext context;

  public TableReader(StatementContext context) {
    this.context = context;
  }

  /** The SQL that gives a partition's value, from its text, the type of its column. */
  public static String partitionValue(String text, HiveType type) {
    if (type == Primitive.STRING) {
      return text;
    }
    String value = "nullif(" + text + ", " + DuckDbSql.string(PartitionSpec.DEFAULT_VALUE) + ")";
    return Casts.sql(value, Primitive.STRING, type);
  }

  /** Whether a relation over these files can have a {@link #POSITION}. */
  public static boolean hasPositions(List<DataFile> files) {
    return files.stream().noneMatch(file -> file.layout().format().fileType() == FileType.PARQUET);
  }

  /**
   * A parenthesised query that works until the statement ends. It may read files to prepare.
   *
   * @param columns data or partition columns, {@link #FILE_NAME} or {@link #POSITION}; may be empty
   * @param derived its other columns
   */
  public String relation(
      Table table,
      List<Partition> partitions,
      Map<PartitionSpec, List<DataFile>> partitionFiles,
      Collection<String> columns,
      List<DerivedColumn> derived,
      Position position) {
    TableDefinition definition = table.definition();
    Map<FileType, List<ScannedFile>> files = filesByType(partitions, partitionFiles);
    boolean positions = columns.contains(POSITION);
    ScanRequest request =
        new ScanRequest(definition, named(definition, columns), derived, positions, position);
    if (!derived.isEmpty()
        && !(files.keySet().equals(Set.of(FileType.TEXTFILE))
            && new TextScans(context, request)
                .canDerive(files.getOrDefault(FileType.TEXTFILE, List.of())))) {
      List<String> withSources =
          Stream.concat(columns.stream(), derived.stream().map(DerivedColumn::source)).toList();
      return derived.stream()
          .map(
              each ->
                  each.value().sql(DuckDbSql.name(each.source()))
                      + " AS "
                      + DuckDbSql.name(each.name()))
          .collect(
              joining(
                  ", ",
                  "(SELECT *, ",
                  " FROM "
                      + relation(
                          table, partitions, partitionFiles, withSources, List.of(), position)
                      + ")"));
    }
    List<FileScan> scans = new ArrayList<>();
    files.forEach((type, ofType) -> scans.addAll(scans(type, request, ofType)));
    if (scans.isEmpty()) {
      List<String> nulls =
          request.used().stream().map(column -> FileScan.missing(column.type())).toList();
      scans.add(new FileScan("(SELECT 1 LIMIT 0)", nulls, List.of()));
    }
    StringJoiner union = new StringJoiner(" UNION ALL ", "(", ")");
    for (FileScan scan : scans) {
      union.add(select(scan, request, columns));
    }
    return union.toString();
  }

  private static List<TableColumn> named(TableDefinition table, Collection<String> names) {
    return table.columns().stream().filter(column -> names.contains(column.name())).toList();
  }

  /** As {@link #relation}, for every column of one file of delimited text that no table holds. */
  public String textFile(Path file, List<Column> columns, Map<String, String> serdeProperties) {
    TableDefinition table =
        TableDefinition.builder(TableName.parse("text"))
            .columns(columns.stream().map(TableColumn::of).toList())
            .format(
                new StorageFormat(
                    FileType.TEXTFILE, FileType.TEXTFILE.defaultSerde(), serdeProperties))
            .build();
    ScanRequest request =
        new ScanRequest(table, table.columns(), List.of(), false, context.position());
    FileLayout layout = table.layout();
    DataFile data =
        new DataFile(
            file, file.toString(), file.toFile().length(), OptionalLong.empty(), "", layout);
    List<ScannedFile> files = List.of(new ScannedFile(PartitionSpec.NONE, layout, data));
    return "("
        + select(scans(table.format().fileType(), request, files).get(0), request, List.of())
        + ")";
  }

  private static Map<FileType, List<ScannedFile>> filesByType(
      List<Partition> partitions, Map<PartitionSpec, List<DataFile>> files) {
    Map<FileType, List<ScannedFile>> byType = new LinkedHashMap<>();
    for (Partition partition : partitions) {
      for (DataFile file : files.getOrDefault(partition.spec(), List.of())) {
        // Hive leaves empty files for empty buckets, in any format.
        if (file.bytes() > 0) {
          byType
              .computeIfAbsent(file.layout().format().fileType(), type -> new ArrayList<>())
              .add(new ScannedFile(partition.spec(), partition.layout(), file));
        }
      }
    }
    return byType;
  }

  private List<FileScan> scans(FileType type, ScanRequest request, List<ScannedFile> files) {
    long bytes = files.stream().mapToLong(scanned -> scanned.file().bytes()).sum();
    context.executor().expectInput(bytes, type != FileType.PARQUET);
    try {
      return switch (type) {
        case TEXTFILE -> new TextScans(context, request).of(files);
        case PARQUET -> new ParquetScans(context, request).of(files);
        case ORC -> new OrcScans(context, request).of(files);
      };
    } catch (IOException e) {
      throw FileFailure.of(
          "Cannot read the table " + request.table().name(), e, request.position());
    }
  }

  private static String select(FileScan scan, ScanRequest request, Collection<String> columns) {
    StringJoiner values = new StringJoiner(", ").setEmptyValue("1");
    for (int i = 0; i < request.used().size(); i++) {
      values.add(scan.values().get(i) + " AS " + DuckDbSql.name(request.used().get(i).name()));
    }
    for (int i = 0; i < request.derived().size(); i++) {
      String value = scan.values().get(request.used().size() + i);
      values.add(value + " AS " + DuckDbSql.name(request.derived().get(i).name()));
    }
    if (request.positions()) {
      values.add(JavaScan.POSITION + " AS " + DuckDbSql.name(POSITION));
    }
    PerFileValues perFile = new PerFileValues(scan.files());
    for (TableColumn column : request.table().partitionColumns()) {
      if (columns.contains(column.name())) {
        String value = perFile.add(file -> file.partitionValue(column.name()), column.type());
        values.add(value + " AS " + DuckDbSql.name(column.name()));
      }
    }
    if (columns.contains(FILE_NAME)) {
      values.add(
          perFile.add(file -> file.file().location(), Primitive.STRING) + " AS " + FILE_NAME);
    }
    return "SELECT " + values + " FROM " + scan.from() + perFile.join();
  }
}
