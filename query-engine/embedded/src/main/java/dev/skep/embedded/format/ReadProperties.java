package dev.skep.embedded.format;

import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.TableDefinition;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The properties that decide which rows a table finds in the bytes of its files. */
public final class ReadProperties {
  /** A SerDe also sees the table's properties, among which other programs keep their notes. */
  private static final Pattern KEYS =
      Pattern.compile(
          "(hive\\.)?serialization\\..*|skip\\..*|input\\.regex.*|.*\\.delim|timestamp\\.formats"
              + "|(separator|quote|escape)Char|textinputformat\\..*|avro\\.schema\\.(literal|url)"
              + "|orc\\.force\\.positional\\.evolution|parquet\\.column\\.index\\.access");

  private static final String AVRO_URL = "avro.schema.url";

  private ReadProperties() {}

  /** Those of the table and of its SerDe. */
  public static SortedMap<String, String> of(TableDefinition table) {
    SortedMap<String, String> properties = of(table.format());
    properties.putAll(ofAllPartitions(table));
    return properties;
  }

  public static SortedMap<String, String> of(StorageFormat format) {
    SortedMap<String, String> properties = new TreeMap<>(format.serdeProperties());
    // Hive and Spark add these two by themselves.
    properties.remove("serialization.format", "1");
    properties.remove("path");
    properties.put("SerDe", format.serde());
    return properties;
  }

  /** Those that also reach a table's existing partitions, each of which has a SerDe of its own. */
  public static SortedMap<String, String> ofAllPartitions(TableDefinition table) {
    SortedMap<String, String> properties = new TreeMap<>(table.format().serdeProperties());
    properties.keySet().removeIf(key -> !key.startsWith("avro.schema."));
    for (Map.Entry<String, String> property : table.properties().entrySet()) {
      if (KEYS.matcher(property.getKey()).matches()) {
        properties.put(property.getKey(), property.getValue());
      }
    }
    String schema = table.properties().get(SchemaSource.TEXT);
    if (schema != null) {
      properties.put(AVRO_URL, schema);
    }
    return properties;
  }
}
