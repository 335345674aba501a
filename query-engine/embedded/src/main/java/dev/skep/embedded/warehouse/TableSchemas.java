package dev.skep.embedded.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.embedded.catalog.BucketLayout;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.files.Volume;
import dev.skep.embedded.format.FileFormat;
import dev.skep.embedded.format.SchemaSource;
import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Gives a table the columns of its {@link SchemaSource}. A schema's file is read once in each
 * transaction, since in Hive a change to that file changes the table.
 */
final class TableSchemas {
  private static final int MAX_BYTES = 4 << 20;

  private final TransactionScope scope;
  private final Map<String, String> texts = new ConcurrentHashMap<>();
  private final Map<Table, Table> current = new ConcurrentHashMap<>();

  TableSchemas(TransactionScope scope) {
    this.scope = scope;
  }

  /** A stored table as its schema's file now defines it. The catalog itself is not changed. */
  Table current(Table stored) {
    for (FileFormat format : FileFormats.all()) {
      Optional<SchemaSource> source = format.schemaProperty(stored.definition());
      if (source.filter(SchemaSource::isLocation).isPresent()) {
        return current.computeIfAbsent(stored, unused -> reread(stored, source));
      }
    }
    return stored;
  }

  private Table reread(Table stored, Optional<SchemaSource> source) {
    TableDefinition old = stored.definition();
    TableDefinition now;
    try {
      now = withText(old, source);
      if (!now.equals(old)) {
        now = withColumns(now);
        now = now.toBuilder().columns(TableEdits.continued(old.columns(), now.columns())).build();
      }
    } catch (HiveQlException e) {
      now = marked(old, SchemaSource.INVALID, e.reason());
    } catch (UncheckedIOException e) {
      now =
          marked(
              old,
              SchemaSource.UNREADABLE,
              String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
    }
    return new Table(stored.id(), now, stored.folder(), stored.created());
  }

  private static TableDefinition marked(TableDefinition table, String key, String reason) {
    Map<String, String> properties = new LinkedHashMap<>(table.properties());
    properties.put(key, reason);
    return table.toBuilder().properties(properties).build();
  }

  /** A new table's definition, with the columns that its format gives it. */
  TableDefinition created(TableDefinition declared) {
    return declared.view().isPresent()
        ? declared
        : withColumns(withText(declared, sourceOf(declared)));
  }

  TableDefinition altered(TableDefinition old, TableDefinition changed) {
    Optional<SchemaSource> source = sourceOf(changed);
    if (source.isPresent()
        && source.equals(sourceOf(old))
        && !changed.columns().equals(old.columns())) {
      throw scope.error(
          Code.INVALID,
          "The columns of %s come from its %s. Change that, or unset it first."
              .formatted(old.name(), source.get().key()));
    }
    return created(changed);
  }

  private static Optional<SchemaSource> sourceOf(TableDefinition table) {
    return FileFormats.of(table.format()).schemaSource(table);
  }

  private TableDefinition withText(TableDefinition table, Optional<SchemaSource> schema) {
    Map<String, String> properties = new LinkedHashMap<>(table.properties());
    properties.keySet().removeIf(key -> key.startsWith(SchemaSource.PROPERTY_PREFIX));
    schema
        .filter(SchemaSource::isLocation)
        .ifPresent(
            source ->
                properties.put(
                    SchemaSource.TEXT,
                    texts.computeIfAbsent(source.value(), unused -> read(source, table))));
    return table.toBuilder().properties(properties).build();
  }

  private String read(SchemaSource source, TableDefinition table) {
    String what = "The %s of %s, %s, ".formatted(source.key(), table.name(), source.value());
    if (!LocationResolver.isSupported(source.value())) {
      throw scope.error(
          Code.UNSUPPORTED, what + "is neither a path nor a file:, hdfs: or s3a: URI.");
    }
    String location = scope.locations().locate(source.value());
    Volume volume = scope.locations().volume(location);
    if (!volume.exists(location)) {
      throw scope.error(Code.NOT_FOUND, what + "does not exist.");
    }
    String text = volume.head(location, MAX_BYTES + 1);
    if (text.getBytes(UTF_8).length > MAX_BYTES) {
      throw scope.error(Code.UNSUPPORTED, what + "is larger than 4 MB.");
    }
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  private TableDefinition withColumns(TableDefinition table) {
    List<TableColumn> columns =
        FileFormats.of(table.format()).columns(table, scope.caller().position());
    if (sourceOf(table).isEmpty()) {
      return table;
    }
    List<String> names = columns.stream().map(TableColumn::name).toList();
    for (TableColumn column : table.partitionColumns()) {
      if (names.contains(column.name())) {
        throw scope.error(
            Code.INVALID,
            "The schema of %s has a field %s, which is also a partition column."
                .formatted(table.name(), column.name()));
      }
    }
    for (String bucketed : table.bucketing().map(TableSchemas::columnsOf).orElse(List.of())) {
      if (!names.contains(bucketed)) {
        throw scope.error(
            Code.INVALID,
            "The buckets of %s need the column %s, which its schema lacks."
                .formatted(table.name(), bucketed));
      }
    }
    return table.toBuilder().columns(columns).build();
  }

  private static List<String> columnsOf(BucketLayout buckets) {
    return Stream.concat(
            buckets.columns().stream(), buckets.order().stream().map(BucketLayout.SortColumn::name))
        .toList();
  }
}
