package dev.skep.embedded.storage;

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
import java.util.StringJoiner;

/** Turns a table's chosen partitions into a DuckDB relation. */
public final class TableReader {
  public static final String FILE_NAME = "input__file__name";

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

  /**
   * A parenthesised query that works until the statement ends. It may read files to prepare.
   *
   * @param columns its columns: data or partition columns, or {@link #FILE_NAME}; may be empty
   */
  public String relation(
      Table table, List<Partition> partitions, Collection<String> columns, Position position) {
    TableDefinition definition = table.definition();
    List<TableColumn> used =
        definition.columns().stream().filter(column -> columns.contains(column.name())).toList();
    ScanRequest request = new ScanRequest(definition, used, position);
    StringJoiner union = new StringJoiner(" UNION ALL ", "(", ")");
    Map<FileType, List<ScannedFile>> files = filesByType(table, partitions);
    if (files.isEmpty()) {
      List<String> nulls = used.stream().map(column -> FileScan.missing(column.type())).toList();
      union.add(select(new FileScan("(SELECT 1 LIMIT 0)", nulls, List.of()), request, columns));
    }
    files.forEach(
        (type, ofType) -> {
          for (FileScan scan : scans(type, request, ofType)) {
            union.add(select(scan, request, columns));
          }
        });
    return union.toString();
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
    ScanRequest request = new ScanRequest(table, table.columns(), context.position());
    FileLayout layout = table.layout();
    DataFile data =
        new DataFile(
            file, file.toString(), file.toFile().length(), OptionalLong.empty(), "", layout);
    List<ScannedFile> files = List.of(new ScannedFile(PartitionSpec.NONE, layout, data));
    return "("
        + select(scans(table.format().fileType(), request, files).get(0), request, List.of())
        + ")";
  }

  private Map<FileType, List<ScannedFile>> filesByType(Table table, List<Partition> partitions) {
    Map<PartitionSpec, List<DataFile>> files = context.catalog().files(table, partitions);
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
