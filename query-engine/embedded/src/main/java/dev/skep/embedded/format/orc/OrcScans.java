package dev.skep.embedded.format.orc;

import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.format.ColumnLoss;
import dev.skep.embedded.format.FileScan;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads ORC. As in Hive 4, a file's columns are the table's by position unless {@code
 * orc.force.positional.evolution} is false. Files that Skep wrote follow their columns through any
 * change.
 */
record OrcScans(FormatContext context, ScanRequest request) {
  private static final String POSITIONAL = "orc.force.positional.evolution";

  List<FileScan> of(List<ScannedFile> files) throws IOException {
    Map<List<TableColumn>, List<ScannedFile>> byColumns = new LinkedHashMap<>();
    for (ScannedFile file : files) {
      byColumns.computeIfAbsent(inFileOrder(file.file()), key -> new ArrayList<>()).add(file);
    }

    OrcFiles orc = OrcFiles.load();
    List<FileScan> scans = new ArrayList<>();
    for (var group : byColumns.entrySet()) {
      List<TableColumn> columns = group.getKey();
      OrcFiles.Rows rows =
          orc.scan(
              group.getValue().stream().map(this::input).toList(),
              new OrcFiles.Selection(
                  columns.stream().map(TableColumn::column).toList(),
                  request.used().stream().map(columns::indexOf).toList(),
                  request.ranges(),
                  isPositional(),
                  context.session().zone()),
              context.executor()::proceed);
      scans.add(
          new FileScan(context.register(request, rows.scan()), rows.values(), group.getValue()));
    }
    return scans;
  }

  private boolean isPositional() {
    String setting = context.session().setting(POSITIONAL);
    return !"false"
        .equalsIgnoreCase(request.table().properties().getOrDefault(POSITIONAL, setting));
  }

  /** What reading another program's file as the table would lose. */
  Optional<String> loss(ScannedFile scanned) throws IOException {
    OrcFiles orc = OrcFiles.load();
    Path file = scanned.file().localFile();
    List<Column> stored = orc.footer(file).columns();
    OrcFiles.Times times = orc.times(file, context.executor()::proceed);
    for (int i = 0; i < stored.size(); i++) {
      Column column = stored.get(i);
      Optional<TableColumn> reader =
          isPositional()
              ? request.table().columns().stream().skip(i).findFirst()
              : ColumnLoss.named(column.name(), request.table());
      // The footer gives an instant's type as TIMESTAMP.
      Optional<String> loss =
          ColumnLoss.of(
              column,
              reader.map(
                  its -> its.withType(its.type().replaceInstants(HiveType.Primitive.TIMESTAMP))));
      if (loss.isPresent()) {
        return loss;
      } else if (times.instants().contains(i) && !reader.orElseThrow().type().holdsInstants()) {
        return Optional.of(ColumnLoss.instants(column.name()));
      }
    }
    return times.nanoseconds() ? Optional.of(ColumnLoss.NANOSECONDS) : Optional.empty();
  }

  private OrcFiles.Input input(ScannedFile scanned) {
    DataFile file = scanned.file();
    return new OrcFiles.Input(
        Path.of(file.source()),
        file.acid().map(rows -> rows.map(DataFile::localFile)),
        scanned.isRemote() ? context.remoteReads().open(file) : Optional.empty());
  }

  /**
   * The table's columns in the file's order, with placeholders for columns dropped since it was
   * written.
   */
  private List<TableColumn> inFileOrder(DataFile file) {
    List<TableColumn> present = request.table().columns();
    if (!file.note().inserted()) {
      return present;
    }
    List<TableColumn> written = file.layout().columns();
    List<TableColumn> ordered = new ArrayList<>();
    for (int i = 0; i < written.size(); i++) {
      TableColumn then = written.get(i);
      Optional<TableColumn> now = request.table().layout().find(then);
      if (now.isEmpty() && i < present.size() && file.layout().find(present.get(i)).isEmpty()) {
        // REPLACE COLUMNS put a new column in its place, which in ORC renames it.
        now = Optional.of(present.get(i));
      }
      ordered.add(now.orElse(TableColumn.of(new Column("dropped " + i, then.type()))));
    }
    present.stream().filter(column -> !ordered.contains(column)).forEach(ordered::add);
    return ordered;
  }
}
