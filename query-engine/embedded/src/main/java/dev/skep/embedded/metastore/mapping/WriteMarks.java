package dev.skep.embedded.metastore.mapping;

import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.engine.Author;
import dev.skep.engine.PartitionVersion;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The parameters that describe the rows of a partition or an unpartitioned table: Skep's version,
 * and the statistics that other engines read.
 */
public final class WriteMarks {
  /** The id of the last commit that changed the object. Recovery knows its own work by it. */
  public static final String COMMIT = "skep.commit";

  private static final String VERSION = "skep.version";
  private static final String FILES = "skep.files";
  private static final String RUN = "skep.run";
  private static final String DT = "skep.dt";

  /** The version of a partition that Skep has never written. */
  private static final String UNWRITTEN = "0";

  private static final String ROWS = "numRows";
  private static final String FILE_COUNT = "numFiles";
  private static final String BYTES = "totalSize";

  /** With this, Hive answers count(*), min and max from the statistics, without reading a file. */
  private static final String ACCURATE = "COLUMN_STATS_ACCURATE";

  private static final Set<String> STATISTICS =
      Set.of(ROWS, FILE_COUNT, BYTES, ACCURATE, "rawDataSize", "numFilesErasureCoded");

  private WriteMarks() {}

  /** Whether a parameter changes with the rows, and so is no part of a definition. */
  public static boolean isMark(String key) {
    return isStatistic(key) || List.of(COMMIT, VERSION, FILES, RUN, DT).contains(key);
  }

  private static boolean isStatistic(String key) {
    return STATISTICS.contains(key) || key.startsWith("spark.sql.statistics.");
  }

  /** The version that Skep last gave it. */
  public static String version(MetastoreObject object) {
    return object.parameters().getOrDefault(VERSION, UNWRITTEN);
  }

  /** That version, extended if another program has changed the files since. */
  public static String version(MetastoreObject object, Collection<FileStamp> files) {
    String hash = FileStamp.hash(files);
    return hash.equals(object.parameters().getOrDefault(FILES, ""))
        ? version(object)
        : version(object) + PartitionVersion.WITH_OTHER_FILES + hash;
  }

  /** Whether its version was given for a list of files. */
  public static boolean hasFiles(MetastoreObject object) {
    return object.parameters().containsKey(FILES);
  }

  static Author author(MetastoreObject object) {
    return new Author(
        Optional.ofNullable(object.parameters().get(RUN)),
        Optional.ofNullable(object.parameters().get(DT)));
  }

  public static boolean isBy(MetastoreObject object, String commit) {
    return commit.equals(object.parameters().get(COMMIT));
  }

  /** Whether two states have the same location, and no commit of Skep's lies between them. */
  public static boolean same(MetastoreObject one, MetastoreObject other) {
    return one.location().equals(other.location())
        && version(one).equals(version(other))
        && Objects.equals(one.parameters().get(FILES), other.parameters().get(FILES));
  }

  /** The row count, if it is marked as accurate and was taken of files like these. */
  public static OptionalLong rows(MetastoreObject object, Collection<FileStamp> files) {
    Map<String, String> given = object.parameters();
    boolean valid =
        given.getOrDefault(ACCURATE, "").matches("(?si)true|.*\"BASIC_STATS\"\\s*:\\s*\"true\".*")
            && given.getOrDefault(ROWS, "").matches("\\d{1,18}")
            && Integer.toString(files.size()).equals(given.get(FILE_COUNT))
            && Long.toString(bytes(files)).equals(given.get(BYTES));
    return valid
        ? OptionalLong.of(Long.parseLong(given.getOrDefault(ROWS, "")))
        : OptionalLong.empty();
  }

  /** Gives an object a version for these files, and forgets the statistics of its earlier ones. */
  public static void setVersion(
      MetastoreObject object, String version, Author author, Collection<FileStamp> files) {
    Map<String, String> parameters = object.parameters();
    parameters.keySet().removeIf(WriteMarks::isMark);
    // The metastore then sets the present time, by which Hive's users tell that the rows changed.
    parameters.remove("transient_lastDdlTime");
    parameters.put(VERSION, version);
    if (!files.isEmpty()) {
      parameters.put(FILES, FileStamp.hash(files));
    }
    author.run().ifPresent(run -> parameters.put(RUN, run));
    author.dt().ifPresent(dt -> parameters.put(DT, dt));
  }

  public static void setStatistics(
      MetastoreObject object, Collection<FileStamp> files, OptionalLong rows) {
    Map<String, String> parameters = object.parameters();
    parameters.put(FILE_COUNT, Integer.toString(files.size()));
    parameters.put(BYTES, Long.toString(bytes(files)));
    // If this is missing, Hive 4 lists a new partition's files and marks its count as inaccurate.
    parameters.put("numFilesErasureCoded", "0");
    if (rows.isPresent()) {
      parameters.put(ROWS, Long.toString(rows.getAsLong()));
      parameters.put(ACCURATE, "{\"BASIC_STATS\":\"true\"}");
    }
  }

  public static void forgetStatistics(MetastoreObject object) {
    object.parameters().keySet().removeIf(WriteMarks::isStatistic);
  }

  private static long bytes(Collection<FileStamp> files) {
    return files.stream().mapToLong(FileStamp::bytes).sum();
  }
}
