package dev.skep.engine;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What the settings say about tables on HDFS and S3.
 *
 * @param warehouse the URI under which new tables go, if the warehouse is not a local folder
 * @param hadoop Hadoop's settings, for work outside a session, such as a restore
 * @param cache the folder that keeps bytes that were fetched
 */
public record RemoteStorage(
    Optional<String> warehouse, Supplier<Map<String, String>> hadoop, Path cache, long cacheBytes) {

  public static final long DEFAULT_CACHE_BYTES = 2L << 30;

  /** For a local warehouse that no settings describe. */
  static RemoteStorage beside(Path warehouse) {
    return new RemoteStorage(
        Optional.empty(), Map::of, warehouse.resolve(".skep/cache"), DEFAULT_CACHE_BYTES);
  }

  /** Those of Hive's settings that are meant for Hadoop's file systems. */
  public static <V> Map<String, V> hadoopSettingsIn(Map<String, V> settings) {
    Map<String, V> found = new HashMap<>(settings);
    found.keySet().removeIf(name -> !name.matches("(fs|dfs|ipc|hadoop)\\..*"));
    return found;
  }
}
