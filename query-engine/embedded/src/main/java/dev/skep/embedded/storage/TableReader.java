package dev.skep.embedded.storage;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.vector.JavaScan;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.expression.Casts;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.format.DerivedColumn;
import dev.skep.embedded.format.FileFailure;
import dev.skep.embedded.format.FileFormat;
import dev.skep.embedded.format.FileScan;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.RecordDelimiter;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.FileNote;
import dev.skep.formats.Compression;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.plan.PlanNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Turns a table's chosen partitions into a DuckDB relation. */
public record TableReader(FormatContext context) {
  public static final String FILE_NAME = "input__file__name";
  public static final String ROW = "row_in_file";

  /** The SQL that casts a partition value's text to its column's type. */
  public static String partitionValue(String text, HiveType type) {
    if (type == Primitive.STRING) {
      return text;
    }
    String value = "nullif(" + text + ", " + DuckDbSql.string(PartitionSpec.DEFAULT_VALUE) + ")";
    return Casts.sql(value, Primitive.STRING, type);
  }

  /** Whether a relation over these files can have a {@link ScanRequest#POSITION}. */
  public static boolean hasPositions(List<DataFile> files) {
    return files.stream().allMatch(file -> FileFormats.of(file.layout().format()).isReadInJava());
  }

  /**
   * Returns a parenthesised query, valid until the statement ends. It may read the files' footers.
   */
  public String relation(
      ScanRequest request,
      List<Partition> partitions,
      Map<PartitionSpec, List<DataFile>> partitionFiles) {
    return relation(request, filesByFormat(partitions, partitionFiles));
  }

  /**
   * As {@link #relation}, for every data column of one partition, named as in a {@link
   * CompiledQuery}.
   */
  public String allColumns(Table table, Partition partition, List<DataFile> files) {
    return relation(
        new ScanRequest(
            table.definition(), outputNames(table.definition()), List.of(), context.position()),
        filesByFormat(List.of(partition), Map.of(partition.spec(), files)));
  }

  /** As {@link #allColumns}, for one file, with each row's place in it as {@link #ROW}. */
  public String numberedRows(TableDefinition table, ScannedFile file) {
    Map<String, String> aliases = outputNames(table);
    aliases.put(PlanNode.Scan.ROW_NUMBER, ROW);
    return relation(
        new ScanRequest(table, aliases, List.of(), context.position()),
        Map.of(FileFormats.of(file.file().layout().format()), List.of(file)));
  }

  private static Map<String, String> outputNames(TableDefinition table) {
    Map<String, String> aliases = new HashMap<>();
    for (TableColumn column : table.columns()) {
      aliases.put(column.name(), CompiledQuery.column(aliases.size()));
    }
    return aliases;
  }

  private String relation(ScanRequest request, Map<FileFormat, List<ScannedFile>> files) {
    if (!request.derived().isEmpty() && !canDerive(request, files)) {
      return derivedInSql(request, files);
    }
    List<FileScan> scans = new ArrayList<>();
    files.forEach((format, alike) -> scans.addAll(scans(format, request, alike)));
    if (scans.isEmpty()) {
      List<String> nulls =
          request.used().stream().map(column -> FileScan.missing(column.type())).toList();
      scans.add(new FileScan("(SELECT 1 LIMIT 0)", nulls, List.of()));
    }
    return scans.stream()
        .map(scan -> select(scan, request))
        .collect(Collectors.joining(" UNION ALL ", "(", ")"));
  }

  private boolean canDerive(ScanRequest request, Map<FileFormat, List<ScannedFile>> files) {
    return files.size() == 1
        && files.entrySet().stream()
            .allMatch(only -> only.getKey().canDerive(context, request, only.getValue()));
  }

  private String derivedInSql(ScanRequest request, Map<FileFormat, List<ScannedFile>> files) {
    Map<String, String> sources = new HashMap<>(request.aliases());
    StringJoiner values = new StringJoiner(", ");
    request.aliases().values().forEach(values::add);
    for (DerivedColumn each : request.derived()) {
      String source = sources.computeIfAbsent(each.source(), name -> "source" + sources.size());
      values.add(each.value().sql(source) + " AS " + each.alias());
    }
    ScanRequest plain =
        new ScanRequest(request.table(), sources, List.of(), request.position())
            .within(request.ranges());
    return "(SELECT " + values + " FROM " + relation(plain, files) + ")";
  }

  /** As {@link #relation}, for one file of delimited text. Each column's alias is its name. */
  public String textFile(Path file, List<Column> columns, Map<String, String> serdeProperties) {
    TableDefinition table =
        TableDefinition.builder(TableName.parse("text"))
            .columns(columns.stream().map(TableColumn::of).toList())
            .format(
                RecordDelimiter.ignoredBy(
                    StorageFormat.DEFAULT.withSerdeProperties(serdeProperties)))
            .build();
    Map<String, String> aliases =
        columns.stream().collect(Collectors.toMap(Column::name, Column::name));
    ScanRequest request = new ScanRequest(table, aliases, List.of(), context.position());
    FileLayout layout = table.layout();
    DataFile data =
        new DataFile(
            file.toString(),
            "",
            file.toString(),
            file.toFile().length(),
            OptionalLong.empty(),
            FileNote.NONE,
            layout,
            DataFile.Fetcher.ALREADY_LOCAL);
    List<ScannedFile> files = List.of(new ScannedFile(PartitionSpec.NONE, layout, data));
    FileScan scan = scans(FileFormats.of(table.format()), request, files).get(0);
    return "(" + select(scan, request) + ")";
  }

  private static Map<FileFormat, List<ScannedFile>> filesByFormat(
      List<Partition> partitions, Map<PartitionSpec, List<DataFile>> files) {
    Map<FileFormat, List<ScannedFile>> byFormat = new LinkedHashMap<>();
    for (Partition partition : partitions) {
      for (DataFile file : files.getOrDefault(partition.spec(), List.of())) {
        // Hive leaves empty files for empty buckets, in any format.
        if (file.bytes() > 0 && !Compression.isIndex(file.location())) {
          byFormat
              .computeIfAbsent(FileFormats.of(file.layout().format()), format -> new ArrayList<>())
              .add(new ScannedFile(partition.spec(), partition.layout(), file));
        }
      }
    }
    return byFormat;
  }

  private List<FileScan> scans(FileFormat format, ScanRequest request, List<ScannedFile> files) {
    format.requireTypes(request.used(), request.position());
    long bytes = files.stream().mapToLong(scanned -> scanned.file().bytes()).sum();
    context.executor().expectInput(bytes, format.isReadInJava());
    try {
      boolean copies = !format.readsRanges() && files.stream().anyMatch(ScannedFile::isRemote);
      return format.scan(
          context, request, copies ? context.remoteReads().copiedAhead(files) : files);
    } catch (IOException e) {
      throw FileFailure.of(
          "Cannot read the table " + request.table().name(), e, request.position());
    }
  }

  private String select(FileScan scan, ScanRequest request) {
    StringJoiner values = new StringJoiner(", ").setEmptyValue("1");
    Map<String, String> aliases = request.aliases();
    Iterator<String> read = scan.values().iterator();
    request.used().forEach(column -> values.add(read.next() + " AS " + aliases.get(column.name())));
    request.derived().forEach(column -> values.add(read.next() + " AS " + column.alias()));
    if (request.positions()) {
      values.add(JavaScan.POSITION + " AS " + aliases.get(ScanRequest.POSITION));
    }
    PerFileValues perFile = new PerFileValues(scan.files());
    for (TableColumn column : request.table().partitionColumns()) {
      if (aliases.containsKey(column.name())) {
        String value = perFile.add(file -> file.partitionValue(column.name()), column.type());
        values.add(value + " AS " + aliases.get(column.name()));
      }
    }
    if (aliases.containsKey(FILE_NAME)) {
      String value = perFile.add(file -> file.file().location(), Primitive.STRING);
      values.add(value + " AS " + aliases.get(FILE_NAME));
    }
    if (request.numbersRows()) {
      String value =
          scan.files().isEmpty() ? FileScan.missing(Primitive.BIGINT) : "file_row_number";
      values.add(value + " AS " + aliases.get(PlanNode.Scan.ROW_NUMBER));
    }
    if (aliases.containsKey(PlanNode.Scan.FILE_NUMBER)) {
      String value =
          perFile.add(file -> Integer.toString(context.fileNumbers().of(file)), Primitive.INT);
      values.add(value + " AS " + aliases.get(PlanNode.Scan.FILE_NUMBER));
    }
    return "SELECT " + values + " FROM " + scan.from() + perFile.join();
  }
}
