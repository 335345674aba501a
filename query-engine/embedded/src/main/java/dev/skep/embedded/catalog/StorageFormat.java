package dev.skep.embedded.catalog;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How rows are kept in files.
 *
 * @param serde the class that Hive would use
 * @param serdeProperties by Hive's keys, such as {@code field.delim}
 */
public record StorageFormat(FileType fileType, String serde, Map<String, String> serdeProperties) {
  /** What follows {@code STORED AS}. */
  public enum FileType {
    TEXTFILE("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"),
    PARQUET("org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"),
    ORC("org.apache.hadoop.hive.ql.io.orc.OrcSerde");

    private final String defaultSerde;

    FileType(String defaultSerde) {
      this.defaultSerde = defaultSerde;
    }

    public String defaultSerde() {
      return defaultSerde;
    }
  }

  public StorageFormat {
    serdeProperties = Collections.unmodifiableMap(new LinkedHashMap<>(serdeProperties));
  }

  public static StorageFormat of(FileType fileType) {
    return new StorageFormat(fileType, fileType.defaultSerde(), Map.of());
  }
}
