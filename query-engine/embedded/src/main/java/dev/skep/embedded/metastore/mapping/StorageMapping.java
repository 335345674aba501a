package dev.skep.embedded.metastore.mapping;

import dev.skep.embedded.catalog.BucketLayout;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.format.FormatNames;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.embedded.table.DeclaredTypes;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.parser.TypeNames;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.Order;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.SkewedInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToIntBiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Converts between a storage descriptor and a {@link FileLayout}. */
final class StorageMapping {
  private static final String ITEM_DELIMITER = "collection.delim";

  /** Hive 2 knows the item delimiter only under this misspelled key. */
  private static final String OLD_ITEM_DELIMITER = "colelction.delim";

  private StorageMapping() {}

  /** Why the columns cannot be read, if Skep lacks the type of one. */
  static Optional<String> unknownType(@Nullable List<FieldSchema> fields) {
    return orNone(fields).stream()
        .filter(field -> TypeNames.parse(field.getType()).isEmpty())
        .map(
            field ->
                "has the column %s of type %s, which Skep lacks"
                    .formatted(field.getName(), field.getType()))
        .findFirst();
  }

  /** {@code id} gives a column's id from its name and its place, counted from 1. */
  static List<TableColumn> columns(
      @Nullable List<FieldSchema> fields, ToIntBiFunction<String, Integer> id) {
    List<TableColumn> columns = new ArrayList<>();
    for (FieldSchema field : orNone(fields)) {
      String name = field.getName().toLowerCase(Locale.ROOT);
      columns.add(
          new TableColumn(
              id.applyAsInt(name, columns.size() + 1),
              name,
              TypeNames.parseOrText(field.getType()),
              Optional.ofNullable(field.getComment())));
    }
    return columns;
  }

  static List<FieldSchema> fields(List<TableColumn> columns) {
    return columns.stream()
        .map(
            column ->
                new FieldSchema(
                    column.name(), typeName(column.type()), column.comment().orElse(null)))
        .toList();
  }

  private static String typeName(HiveType type) {
    if (type instanceof HiveType.ArrayType array) {
      return "array<" + typeName(array.element()) + ">";
    } else if (type instanceof HiveType.MapType map) {
      return "map<" + typeName(map.key()) + "," + typeName(map.value()) + ">";
    } else if (type instanceof HiveType.StructType struct) {
      return struct.fields().stream()
          .map(field -> field.name() + ":" + typeName(field.type()))
          .collect(Collectors.joining(",", "struct<", ">"));
    }
    return type.sql().toLowerCase(Locale.ROOT).replace(", ", ",");
  }

  static FileLayout layout(StorageDescriptor storage, ToIntBiFunction<String, Integer> id) {
    StorageFormat usual =
        FileFormats.ofClasses(
                Objects.toString(storage.getInputFormat(), ""),
                Objects.toString(storage.getOutputFormat(), ""))
            .names()
            .storage();
    String serde = storage.isSetSerdeInfo() ? storage.getSerdeInfo().getSerializationLib() : null;
    Map<String, String> properties = new TreeMap<>(serdeProperties(storage));
    properties.remove(MetastoreObject.SPARK_PATH);
    properties.remove(OLD_ITEM_DELIMITER, properties.get(ITEM_DELIMITER));
    properties.remove("serialization.format", "1");
    StorageFormat format =
        new StorageFormat(
            usual.fileType(), Objects.requireNonNullElse(serde, usual.serde()), properties);
    return DeclaredTypes.toStored(
        new FileLayout(columns(storage.getCols(), id), format, buckets(storage)));
  }

  static Map<String, String> serdeProperties(StorageDescriptor storage) {
    return storage.isSetSerdeInfo() && storage.getSerdeInfo().isSetParameters()
        ? storage.getSerdeInfo().getParameters()
        : Map.of();
  }

  private static Optional<BucketLayout> buckets(StorageDescriptor storage) {
    if (storage.getNumBuckets() <= 0 || storage.getBucketColsSize() == 0) {
      return Optional.empty();
    }
    List<BucketLayout.SortColumn> order =
        orNone(storage.getSortCols()).stream()
            .map(
                sort ->
                    new BucketLayout.SortColumn(
                        sort.getCol().toLowerCase(Locale.ROOT), sort.getOrder() == 1))
            .toList();
    List<String> columns =
        storage.getBucketCols().stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    return Optional.of(new BucketLayout(columns, order, storage.getNumBuckets()));
  }

  /** With every field that Hive expects to be there. */
  static StorageDescriptor blank() {
    return new StorageDescriptor()
        .setCols(new ArrayList<>())
        .setNumBuckets(-1)
        .setBucketCols(new ArrayList<>())
        .setSortCols(new ArrayList<>())
        .setParameters(new HashMap<>())
        .setSkewedInfo(new SkewedInfo(new ArrayList<>(), new ArrayList<>(), new HashMap<>()))
        .setSerdeInfo(new SerDeInfo().setParameters(new HashMap<>()));
  }

  /** Changes only those parts of a descriptor in which the new layout differs from its own. */
  static void update(StorageDescriptor storage, FileLayout stored) {
    FileLayout layout = DeclaredTypes.toDeclared(stored);
    FileLayout old = DeclaredTypes.toDeclared(layout(storage, (name, place) -> place));
    if (!fields(layout.columns()).equals(fields(old.columns()))) {
      storage.setCols(fields(layout.columns()));
    }
    StorageFormat format = layout.format();
    if (!format.fileType().equals(old.format().fileType())) {
      FormatNames names = FileFormats.of(format).names();
      storage.setInputFormat(names.inputFormat()).setOutputFormat(names.outputFormat());
    }
    storage.getSerdeInfo().setSerializationLib(format.serde());
    if (!format.serdeProperties().equals(old.format().serdeProperties())) {
      Map<String, String> properties = new HashMap<>(serdeProperties(storage));
      properties.remove(OLD_ITEM_DELIMITER, properties.get(ITEM_DELIMITER));
      applyChange(old.format().serdeProperties(), format.serdeProperties(), properties);
      Optional.ofNullable(format.serdeProperties().get(OLD_ITEM_DELIMITER))
          .or(() -> Optional.ofNullable(properties.get(ITEM_DELIMITER)))
          .ifPresent(delimiter -> properties.put(OLD_ITEM_DELIMITER, delimiter));
      storage.getSerdeInfo().setParameters(properties);
    }
    if (!layout.bucketing().equals(old.bucketing())) {
      BucketLayout buckets = layout.bucketing().orElse(new BucketLayout(List.of(), List.of(), -1));
      storage
          .setNumBuckets(buckets.count())
          .setBucketCols(buckets.columns())
          .setSortCols(
              buckets.order().stream()
                  .map(sort -> new Order(sort.name(), sort.ascending() ? 1 : 0))
                  .toList());
    }
  }

  /** Makes the change from one map to another in a third, whose other keys stay. */
  static void applyChange(
      Map<String, String> from, Map<String, String> to, Map<String, String> target) {
    from.keySet().stream().filter(key -> !to.containsKey(key)).forEach(target::remove);
    to.forEach(
        (key, value) -> {
          if (!value.equals(from.get(key))) {
            target.put(key, value);
          }
        });
  }

  private static <T> List<T> orNone(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }
}
