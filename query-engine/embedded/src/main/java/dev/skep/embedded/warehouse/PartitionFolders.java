package dev.skep.embedded.warehouse;

import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.hiveql.PartitionSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Finds partitions by their folders, for {@code MSCK}. */
public final class PartitionFolders {
  private PartitionFolders() {}

  /** {@code isPruned} tells the locations that the transaction is going to delete. */
  public static List<PartitionSpec> under(
      Table table, LocationResolver locations, Predicate<String> isPruned) {
    String root = locations.locate(table.folder());
    List<String> paths = table.folder().kind() == Folder.Kind.TEMPORARY ? List.of() : List.of("");
    for (TableColumn column : table.definition().partitionColumns()) {
      List<String> deeper = new ArrayList<>();
      for (String path : paths) {
        for (String name : locations.volume(root).folders(root + path)) {
          Map<String, String> level = PartitionSpec.ofPath(name).values();
          if (!level.getOrDefault(column.name(), "").isEmpty()) {
            deeper.add(path + "/" + name);
          }
        }
      }
      paths = deeper;
    }
    return paths.stream()
        .filter(path -> !isPruned.test(root + path))
        .map(PartitionSpec::ofPath)
        .toList();
  }
}
