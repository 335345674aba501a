package dev.skep.cluster.translation;

import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.metastore.StoredTable.Field;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.plan.PlanNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives each table that a statement scans a slot in its SQL, and notes what reading it as Hive does
 * takes.
 */
final class ScanSlots {
  private static final Map<String, String> ORC_BY_POSITION =
      Map.of("orc.force.positional.evolution", "true");

  private final SparkCatalog catalog;
  private final List<TableName> tables = new ArrayList<>();
  private final Set<TableName> reparsed = new HashSet<>();
  private final Map<String, String> settings = new HashMap<>();
  private final Set<String> orcProviders = new HashSet<>();

  ScanSlots(SparkCatalog catalog) {
    this.catalog = catalog;
  }

  String source(PlanNode.Scan scan, Collection<String> columns) {
    TableName name = scan.table().name();
    if (catalog.isTemporaryView(name)) {
      return Quoting.name(name.table());
    } else if (!catalog.isAdopted(name)) {
      inspect(scan, catalog.stored(name).orElseThrow(), columns);
    }
    if (!tables.contains(name)) {
      tables.add(name);
    }
    return Translation.slot(tables.indexOf(name));
  }

  private void inspect(PlanNode.Scan scan, StoredTable table, Collection<String> columns) {
    List<Field> read =
        Stream.concat(table.data().stream(), table.partitionColumns().stream())
            .filter(field -> columns.contains(field.name()))
            .toList();
    read.forEach(SparkCatalog::requireHiveType);
    TextTables.requireReadable(table, read, scan.position());
    if (columns.contains(PlanNode.Scan.FILE_NAME)
        && table.details().fact("Bucket Columns").isPresent()) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          scan.position(),
          "Spark does not number the files of a bucketed table as Hive does, so INPUT__FILE__NAME would differ.");
    } else if (HeaderLines.hasFooter(table) && columns.contains(PlanNode.Scan.FILE_NAME)) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          scan.position(),
          "Spark cannot give the INPUT__FILE__NAME of a table with skip.footer.line.count.");
    } else if (TextRereader.isNeeded(table, read)) {
      settings.putAll(HeaderLines.count(table) > 0 ? HeaderLines.SETTINGS : Map.of());
      reparsed.add(scan.table().name());
    } else if (table.details().fact("Serde Library").orElse("").endsWith(".OrcSerde")) {
      orcProviders.add(table.details().fact("Provider").orElse("hive"));
    }
  }

  /**
   * Hive matches an ORC file's columns by position. A table made with USING matches them by name.
   */
  Translation finish(List<String> queries, List<Column> columns) {
    settings.putAll(orcProviders.equals(Set.of("hive")) ? ORC_BY_POSITION : Map.of());
    return new Translation(
        queries, columns, settings, tables, reparsed, catalog.views(), catalog.readByViews());
  }
}
