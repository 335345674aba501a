package dev.skep.embedded.store.rows;

import dev.skep.embedded.catalog.BucketLayout;
import dev.skep.embedded.catalog.BucketLayout.SortColumn;
import dev.skep.embedded.catalog.CatalogDatabase;
import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.Folder;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.StoredFunction;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.catalog.TableDefinition.View;
import dev.skep.embedded.tableformat.FileNote;
import dev.skep.engine.Author;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.CharType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import dev.skep.hiveql.HiveType.VarcharType;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.store.StoredJson;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The JSON in the catalog's rows. A change to it needs a new version and a migration. */
final class EntrySerializer {
  private static final int VERSION = 1;

  /** There are only a few different notes, so a scan of many files parses each text once. */
  private static final Map<String, FileNote> NOTES = new ConcurrentHashMap<>();

  private EntrySerializer() {}

  static String of(Entry entry) {
    StoredJson json = StoredJson.version(VERSION);
    if (entry instanceof CatalogDatabase database) {
      json.put("comment", database.comment())
          .put("location", database.location())
          .put("properties", database.properties());
    } else if (entry instanceof StoredFunction function) {
      json.put("class", function.className()).put("jars", function.jars());
    } else if (entry instanceof Table table) {
      TableDefinition definition = table.definition();
      withLayout(json.put("id", table.id()), definition.layout())
          .put("partitionColumns", definition.partitionColumns(), EntrySerializer::json)
          .put("properties", definition.properties())
          .put("location", definition.location())
          .put("external", definition.external())
          .put("view", definition.view().map(EntrySerializer::json))
          .put("folder", json(table.folder()))
          .put("created", table.created().toEpochMilli());
    }
    return json.toString();
  }

  /** The partition's layout has a row of its own, which all partitions with that layout share. */
  static String of(Partition partition) {
    return StoredJson.version(VERSION)
        .put("values", partition.spec().values())
        .put("folder", json(partition.folder()))
        .put("version", partition.version())
        .put("run", partition.author().run())
        .put("dt", partition.author().dt())
        .toString();
  }

  static String of(FileLayout layout) {
    return withLayout(StoredJson.version(VERSION), layout).toString();
  }

  /** The note's bounds have columns of their own. */
  static String of(FileNote note) {
    return StoredJson.version(VERSION).put("inserted", note.inserted()).toString();
  }

  static Entry entry(Entry.Key key, String body) {
    StoredJson json = StoredJson.parse(body, VERSION);
    return switch (key.kind()) {
      case DATABASE ->
          new CatalogDatabase(
              key.name(),
              json.optionalText("comment"),
              json.optionalText("location"),
              json.textMap("properties"));
      case FUNCTION ->
          new StoredFunction(key.database(), key.name(), json.text("class"), json.texts("jars"));
      case TABLE -> table(new TableName(key.database(), key.name()), json);
    };
  }

  static Partition partition(String body, FileLayout layout) {
    StoredJson json = StoredJson.parse(body, VERSION);
    return new Partition(
        new PartitionSpec(json.textMap("values")),
        folder(json),
        layout,
        json.text("version"),
        new Author(json.optionalText("run"), json.optionalText("dt")));
  }

  static Folder partitionFolder(String body) {
    return folder(StoredJson.parse(body, VERSION));
  }

  static FileLayout layout(String body) {
    return layout(StoredJson.parse(body, VERSION));
  }

  static FileNote note(String body) {
    return NOTES.computeIfAbsent(
        body,
        text ->
            StoredJson.parse(text, VERSION).flag("inserted") ? FileNote.INSERTED : FileNote.NONE);
  }

  private static Table table(TableName name, StoredJson json) {
    FileLayout layout = layout(json);
    TableDefinition definition =
        TableDefinition.builder(name)
            .columns(layout.columns())
            .format(layout.format())
            .bucketing(layout.bucketing())
            .partitionColumns(json.list("partitionColumns", EntrySerializer::column))
            .properties(json.textMap("properties"))
            .location(json.optionalText("location"))
            .external(json.flag("external"))
            .view(
                json.optionalChild("view")
                    .map(view -> new View(view.text("text"), view.text("database"))))
            .build();
    return new Table(
        json.number("id"), definition, folder(json), Instant.ofEpochMilli(json.number("created")));
  }

  private static StoredJson json(View view) {
    return StoredJson.object().put("text", view.text()).put("database", view.database());
  }

  private static StoredJson json(Folder folder) {
    return StoredJson.object().put("kind", folder.kind()).put("path", folder.path());
  }

  private static Folder folder(StoredJson owner) {
    StoredJson json = owner.child("folder");
    return new Folder(Folder.Kind.valueOf(json.text("kind")), json.text("path"));
  }

  private static StoredJson withLayout(StoredJson json, FileLayout layout) {
    return json.put("columns", layout.columns(), EntrySerializer::json)
        .put("fileType", layout.format().fileType())
        .put("serde", layout.format().serde())
        .put("serdeProperties", layout.format().serdeProperties())
        .put("buckets", layout.bucketing().map(EntrySerializer::json));
  }

  private static FileLayout layout(StoredJson json) {
    return new FileLayout(
        json.list("columns", EntrySerializer::column),
        new StorageFormat(
            json.text("fileType"), json.text("serde"), json.textMap("serdeProperties")),
        json.optionalChild("buckets").map(EntrySerializer::buckets));
  }

  private static StoredJson json(BucketLayout buckets) {
    return StoredJson.object()
        .put("columns", buckets.columns())
        .put(
            "order",
            buckets.order(),
            sort -> StoredJson.object().put("name", sort.name()).put("ascending", sort.ascending()))
        .put("count", buckets.count());
  }

  private static BucketLayout buckets(StoredJson json) {
    return new BucketLayout(
        json.texts("columns"),
        json.list("order", sort -> new SortColumn(sort.text("name"), sort.flag("ascending"))),
        json.integer("count"));
  }

  private static StoredJson json(TableColumn column) {
    return json(column.type())
        .put("id", column.id())
        .put("name", column.name())
        .put("comment", column.comment());
  }

  private static TableColumn column(StoredJson json) {
    return new TableColumn(
        json.integer("id"), json.text("name"), type(json), json.optionalText("comment"));
  }

  private static StoredJson json(HiveType type) {
    StoredJson json = StoredJson.object();
    if (type instanceof DecimalType decimal) {
      return json.put("type", "DECIMAL")
          .put("precision", decimal.precision())
          .put("scale", decimal.scale());
    } else if (type instanceof CharType text) {
      return json.put("type", "CHAR").put("length", text.length());
    } else if (type instanceof VarcharType text) {
      return json.put("type", "VARCHAR").put("length", text.length());
    } else if (type instanceof ArrayType array) {
      return json.put("type", "ARRAY").put("element", json(array.element()));
    } else if (type instanceof MapType map) {
      return json.put("type", "MAP").put("key", json(map.key())).put("value", json(map.value()));
    } else if (type instanceof StructType struct) {
      return json.put("type", "STRUCT")
          .put("fields", struct.fields(), field -> json(field.type()).put("name", field.name()));
    }
    return json.put("type", ((Primitive) type).name());
  }

  private static HiveType type(StoredJson json) {
    return switch (json.text("type")) {
      case "DECIMAL" -> new DecimalType(json.integer("precision"), json.integer("scale"));
      case "CHAR" -> new CharType(json.integer("length"));
      case "VARCHAR" -> new VarcharType(json.integer("length"));
      case "ARRAY" -> new ArrayType(type(json.child("element")));
      case "MAP" -> new MapType(type(json.child("key")), type(json.child("value")));
      case "STRUCT" ->
          new StructType(json.list("fields", field -> new Column(field.text("name"), type(field))));
      default -> Primitive.valueOf(json.text("type"));
    };
  }
}
