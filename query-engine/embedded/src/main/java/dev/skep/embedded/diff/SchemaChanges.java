package dev.skep.embedded.diff;

import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.ReadProperties;
import dev.skep.hiveql.HiveType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes how a table's definition changes, as far as its readers can tell. */
final class SchemaChanges {
  private SchemaChanges() {}

  static List<String> between(Optional<Table> stored, Optional<Table> computed) {
    if (stored.isEmpty() || computed.isEmpty()) {
      boolean view = stored.or(() -> computed).orElseThrow().definition().view().isPresent();
      return List.of(
          (stored.isEmpty() ? "creates the " : "drops the ") + (view ? "view" : "table"));
    }
    TableDefinition old = stored.get().definition();
    TableDefinition now = computed.get().definition();
    Map<String, HiveType> before = types(old);
    Map<String, HiveType> after = types(now);
    List<String> changes = new ArrayList<>();
    before.forEach(
        (name, type) -> {
          if (!after.containsKey(name)) {
            changes.add("drops the column " + name + " " + type);
          } else if (!type.equals(after.get(name))) {
            changes.add(
                "changes the column %s from %s to %s".formatted(name, type, after.get(name)));
          }
        });
    after.forEach(
        (name, type) -> {
          if (!before.containsKey(name)) {
            changes.add("adds the column " + name + " " + type);
          }
        });
    for (TableColumn column : now.columns()) {
      old.layout()
          .find(column)
          .filter(was -> !was.name().equals(column.name()) && before.containsKey(column.name()))
          .ifPresent(
              was -> changes.add("renames the column " + was.name() + " to " + column.name()));
    }
    List<String> order = after.keySet().stream().filter(before::containsKey).toList();
    if (!order.equals(before.keySet().stream().filter(after::containsKey).toList())) {
      changes.add("orders the columns as " + String.join(", ", order));
    }
    if (!partitionNames(old).equals(partitionNames(now))) {
      changes.add(
          "partitions by %s, not by %s".formatted(partitionNames(now), partitionNames(old)));
    }
    if (!old.view()
        .map(view -> view.text().strip())
        .equals(now.view().map(view -> view.text().strip()))) {
      changes.add("changes the view's query");
    } else if (now.view().isEmpty() && !old.format().fileType().equals(now.format().fileType())) {
      changes.add("stores %s, not %s".formatted(now.format().fileType(), old.format().fileType()));
    } else if (now.view().isEmpty()) {
      changes.addAll(properties(ReadProperties.of(old), ReadProperties.of(now)));
    }
    return changes;
  }

  private static List<String> properties(Map<String, String> old, Map<String, String> now) {
    return Stream.concat(old.keySet().stream(), now.keySet().stream())
        .distinct()
        .filter(key -> !Objects.equals(old.get(key), now.get(key)))
        .map(key -> "changes " + key)
        .toList();
  }

  /** Every column, in the order of {@code SELECT *}. */
  static Map<String, HiveType> types(TableDefinition table) {
    Map<String, HiveType> types = new LinkedHashMap<>();
    table.schema().allColumns().forEach(column -> types.put(column.name(), column.type()));
    return types;
  }

  static List<String> partitionNames(TableDefinition table) {
    return table.partitionColumns().stream().map(TableColumn::name).toList();
  }
}
