package dev.skep.embedded.session;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The settings that the embedded engine follows, with Hive 4's defaults. Read one with {@link
 * SessionState#get}, which returns the value of a choice in lower case.
 */
public final class HiveSettings {
  private static final Map<String, Setting<?>> BY_NAME = new HashMap<>();

  /** {@code error} or {@code wrap}. */
  public static final Setting<String> OVERFLOW = choice("skep.overflow", "error", "wrap");

  public static final Setting<Boolean> REWRITE_DELIVERED = flag("skep.rewrite.delivered", false);

  /** Empty for the session's initial zone. Read it through {@link SessionState#zone}. */
  static final Setting<Optional<ZoneId>> TIME_ZONE =
      define("LOCAL", SettingParsers::zone, "hive.local.time.zone");

  public static final Setting<Boolean> NULLS_LAST = flag("hive.default.nulls.last", true);
  public static final Setting<String> DATETIME_FORMATTER =
      choice("hive.datetime.formatter", "DATETIME", "SIMPLE");
  public static final Setting<String> DATETIME_RESOLVER =
      choice("hive.datetime.formatter.resolver.style", "SMART", "STRICT", "LENIENT");
  public static final Setting<Boolean> GROUP_BY_POSITION =
      flag("hive.groupby.position.alias", false);
  public static final Setting<Boolean> ORDER_BY_POSITION =
      flag("hive.orderby.position.alias", true);

  /** When true, it turns on positions in both GROUP BY and ORDER BY. */
  public static final Setting<Boolean> GROUP_AND_ORDER_BY_POSITION =
      flag("hive.groupby.orderby.position.alias", false);

  /** With {@code none}, a name in backticks is a regular expression for columns. */
  public static final Setting<String> QUOTED_IDENTIFIERS =
      choice("hive.support.quoted.identifiers", "column", "none");

  public static final Setting<Boolean> SQL11_RESERVED_WORDS =
      flag("hive.support.sql11.reserved.keywords", true);
  public static final Setting<Boolean> SUBSTITUTE_VARIABLES =
      flag("hive.variable.substitute", true);
  static final Setting<Boolean> VALIDATE_SETTINGS = flag("hive.conf.validation", true);

  /** When set, it decides every {@code hive.strict.checks}: see {@link SessionState#isStrict}. */
  public static final Setting<String> MAPRED_MODE =
      define("", text -> text.toLowerCase(Locale.ROOT), "hive.mapred.mode");

  public static final Setting<Boolean> STRICT_ORDER_BY_NO_LIMIT =
      flag("hive.strict.checks.orderby.no.limit", false);
  public static final Setting<Boolean> STRICT_NO_PARTITION_FILTER =
      flag("hive.strict.checks.no.partition.filter", false);
  public static final Setting<Boolean> STRICT_TYPE_SAFETY =
      flag("hive.strict.checks.type.safety", true);
  public static final Setting<Boolean> STRICT_CARTESIAN_PRODUCT =
      flag("hive.strict.checks.cartesian.product", false);
  public static final Setting<Boolean> STRICT_BUCKETING =
      flag("hive.strict.checks.bucketing", true);
  public static final Setting<Boolean> STRICT_OFFSET_NO_ORDER_BY =
      flag("hive.strict.checks.offset.no.orderby", false);
  public static final Setting<Boolean> STRICT_TIMESTAMP_CONVERSION =
      flag("hive.strict.timestamp.conversion", true);

  public static final Setting<Boolean> DYNAMIC_PARTITION =
      flag("hive.exec.dynamic.partition", true);
  public static final Setting<String> DYNAMIC_PARTITION_MODE =
      choice("hive.exec.dynamic.partition.mode", "nonstrict", "strict");
  public static final Setting<Integer> MAX_DYNAMIC_PARTITIONS =
      count(1000, 0, "hive.exec.max.dynamic.partitions");
  public static final Setting<Integer> MAX_DYNAMIC_PARTITIONS_PER_NODE =
      count(100, 0, "hive.exec.max.dynamic.partitions.pernode");
  public static final Setting<Long> MAX_CREATED_FILES =
      amount(100_000, 0, "hive.exec.max.created.files");

  /** Below 1, the number of reducers is computed from the bytes read. */
  public static final Setting<Integer> REDUCERS =
      count(-1, -1, "mapreduce.job.reduces", "mapred.reduce.tasks");

  public static final Setting<Long> BYTES_PER_REDUCER =
      amount(256_000_000, 1, "hive.exec.reducers.bytes.per.reducer");
  public static final Setting<Integer> MAX_REDUCERS = count(1009, 1, "hive.exec.reducers.max");

  public static final Setting<Boolean> PARALLEL = flag("hive.exec.parallel", false);
  public static final Setting<Integer> PARALLEL_THREADS =
      count(8, 1, "hive.exec.parallel.thread.number");

  /** In milliseconds; 0 for none. */
  public static final Setting<Long> TASK_TIMEOUT =
      amount(600_000, 0, "mapreduce.task.timeout", "mapred.task.timeout");

  static final Setting<Integer> MAP_MEMORY = count(-1, -1, "mapreduce.map.memory.mb");
  static final Setting<Integer> REDUCE_MEMORY = count(-1, -1, "mapreduce.reduce.memory.mb");

  public static final Setting<Boolean> COMPRESS_OUTPUT = flag("hive.exec.compress.output", false);
  public static final Setting<String> OUTPUT_CODEC =
      text(
          "org.apache.hadoop.io.compress.DefaultCodec",
          "mapreduce.output.fileoutputformat.compress.codec",
          "mapred.output.compression.codec");

  /** Empty unless set. A table's own property comes first. */
  public static final Setting<String> PARQUET_COMPRESSION = text("", "parquet.compression");

  /** Empty unless set. A table's own property comes first. */
  public static final Setting<String> ORC_COMPRESSION =
      text("", "orc.compress", "hive.exec.orc.default.compress");

  public static final Setting<String> DEFAULT_FILE_FORMAT =
      choice("hive.default.fileformat", "TextFile", "SequenceFile", "RCFile", "ORC", "Parquet");
  public static final Setting<String> DEFAULT_MANAGED_FILE_FORMAT =
      choice(
          "hive.default.fileformat.managed",
          "none",
          "TextFile",
          "SequenceFile",
          "RCFile",
          "ORC",
          "Parquet");
  public static final Setting<String> RCFILE_SERDE =
      text(
          "org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe",
          "hive.default.rcfile.serde");
  public static final Setting<Boolean> DROP_IGNORES_MISSING =
      flag("hive.exec.drop.ignorenonexistent", true);
  public static final Setting<Boolean> REFUSE_INCOMPATIBLE_TYPE_CHANGES =
      define(
          "true",
          SettingParsers::flag,
          "hive.metastore.disallow.incompatible.col.type.changes",
          "metastore.disallow.incompatible.col.type.changes");
  public static final Setting<String> MSCK_PATH_VALIDATION =
      choice("hive.msck.path.validation", "throw", "skip", "ignore");

  static {
    // The command line asks for these by name, on any engine.

    flag("hive.cli.print.header", false);
    flag("hive.cli.errors.ignore", false);
    // Only the Spark engine has another dialect.
    choice("skep.dialect", "hive", "spark");
  }

  private HiveSettings() {}

  static @Nullable Setting<?> named(String name) {
    return BY_NAME.get(name);
  }

  static Set<String> names() {
    return BY_NAME.keySet();
  }

  private static Setting<Boolean> flag(String name, boolean byDefault) {
    return define(String.valueOf(byDefault), SettingParsers::flag, name);
  }

  /** The first choice is the default. */
  private static Setting<String> choice(String name, String... choices) {
    List<String> known = new ArrayList<>();
    for (String choice : choices) {
      known.add(choice.toLowerCase(Locale.ROOT));
    }
    return define(choices[0], text -> SettingParsers.choice(text, known), name);
  }

  private static Setting<Integer> count(int byDefault, int least, String... names) {
    Function<String, Integer> reader =
        text -> (int) SettingParsers.whole(text, least, Integer.MAX_VALUE);
    return define(String.valueOf(byDefault), reader, names);
  }

  private static Setting<Long> amount(long byDefault, long least, String... names) {
    Function<String, Long> reader = text -> SettingParsers.whole(text, least, Long.MAX_VALUE);
    return define(String.valueOf(byDefault), reader, names);
  }

  private static Setting<String> text(String byDefault, String... names) {
    return define(byDefault, Function.identity(), names);
  }

  private static <T> Setting<T> define(
      String byDefault, Function<String, T> reader, String... names) {
    Setting<T> setting = new Setting<>(List.of(names), byDefault, reader);
    for (String name : names) {
      BY_NAME.put(name, setting);
    }
    return setting;
  }
}
