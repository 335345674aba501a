package dev.skep.cli.rerun;

import java.util.Locale;
import java.util.Optional;

/**
 * Every way in which a task can write. Each reads the day's rows of {@code ods.e (id, day, v)}, and
 * {@code ROWS} stands for those above the parameter {@code floor}.
 */
enum WriteKind {
  OWN_PERIOD("load: {into: own_period, select: \"SELECT id, v FROM ROWS\", allow_empty: true}"),
  SUBPARTITIONS(
      "load: {into: subpartitions, partition_by: [dt, day], select: \"SELECT id, v, day FROM ROWS\", allow_empty: true}"),
  WINDOWED(
      "load: {into: windowed, select: \"SELECT sum(v) AS v FROM ods.e WHERE dt BETWEEN '${dt-2d}' AND '${dt}'\"}"),
  DYNAMIC(
      "load: {into: dynamic, dynamic: true, select: \"SELECT id, v, concat(dt, '-', day) AS dt FROM ROWS\"}"),
  APPEND_TO_PERIOD(
      script(
          "CREATE TABLE IF NOT EXISTS append_to_period (id INT, v INT) PARTITIONED BY (dt STRING)",
          "INSERT INTO append_to_period PARTITION (dt = '${dt}') SELECT id, v FROM ROWS")),
  APPENDED(
      script(
          "CREATE TABLE IF NOT EXISTS appended (id INT, v INT) STORED AS PARQUET",
          "INSERT INTO appended SELECT id, v FROM ROWS")),
  APPEND_DYNAMIC(
      script(
          "CREATE EXTERNAL TABLE IF NOT EXISTS append_dynamic (id INT, v INT) PARTITIONED BY (day STRING) LOCATION 'outside'",
          "INSERT INTO append_dynamic PARTITION (day) SELECT id, v, day FROM ROWS")),
  MERGED(
      "load: {into: merged, partition_by: [], merge_key: [id], select: \"SELECT id, v FROM ROWS\", allow_empty: true}"),
  MERGE_DYNAMIC(
      "load: {into: merge_dynamic, dynamic: true, partition_by: [day], merge_key: [id], select: \"SELECT id, v, day FROM ROWS\"}"),
  MERGE_STATEMENT(
      script(
          "CREATE TABLE IF NOT EXISTS merge_statement (id INT, v INT) STORED AS PARQUET",
          "MERGE INTO merge_statement t USING ROWS ON t.id = today.id WHEN MATCHED AND today.v % 2 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET v = t.v + today.v WHEN NOT MATCHED AND today.v % 2 = 1 THEN INSERT VALUES (today.id, today.v)")),
  DELETED_AND_ADDED(
      script(
          "CREATE TABLE IF NOT EXISTS deleted_and_added (id INT, v INT) PARTITIONED BY (day STRING)",
          "DELETE FROM deleted_and_added WHERE id IN (SELECT id FROM ROWS)",
          "INSERT INTO deleted_and_added PARTITION (day) SELECT id, v, day FROM ROWS WHERE v % 2 = 1")),
  RUNNING_TOTAL(
      script(
          "CREATE TABLE IF NOT EXISTS running_total (id INT, v BIGINT)",
          "INSERT OVERWRITE TABLE running_total SELECT id, sum(v) FROM (SELECT id, v FROM running_total UNION ALL SELECT id, v FROM ROWS) u GROUP BY id")),
  SWAPPED(
      script(
          "CREATE TABLE IF NOT EXISTS swapped (id INT, v BIGINT) STORED AS PARQUET",
          "CREATE TABLE swapped_new STORED AS PARQUET AS SELECT id, sum(v) AS v FROM (SELECT id, v FROM swapped UNION ALL SELECT id, v FROM ROWS) u GROUP BY id",
          "DROP TABLE swapped",
          "ALTER TABLE swapped_new RENAME TO swapped")),
  ROTATED(
      script(
          "CREATE TABLE IF NOT EXISTS rotating (id INT, v INT)",
          "DROP TABLE IF EXISTS rotated",
          "ALTER TABLE rotating RENAME TO rotated",
          "CREATE TABLE rotating AS SELECT id, v FROM ROWS")),
  FIRST_SEEN(
      script(
          "CREATE TABLE IF NOT EXISTS first_seen (id INT) PARTITIONED BY (dt STRING)",
          "INSERT OVERWRITE TABLE first_seen PARTITION (dt = '${dt}') SELECT id FROM ROWS WHERE id NOT IN (SELECT id FROM first_seen)")),
  OVERLAPPING(
      script(
          "CREATE TABLE IF NOT EXISTS overlapping (id INT, v INT) PARTITIONED BY (day STRING)",
          "INSERT OVERWRITE TABLE overlapping PARTITION (day) SELECT id, v, day FROM ROWS")),
  MONTH_TO_DATE(
      script(
          "CREATE TABLE IF NOT EXISTS month_to_date (v BIGINT) PARTITIONED BY (month STRING)",
          "INSERT OVERWRITE TABLE month_to_date PARTITION (month = '${dt:yyyyMM}') SELECT sum(v) FROM ods.e WHERE dt <= '${dt}'")),
  WHOLE(
      "load: {into: whole, partition_by: [], select: \"SELECT id, v FROM ROWS\", allow_empty: true}"),
  RECREATED(
      script("DROP TABLE IF EXISTS recreated", "CREATE TABLE recreated AS SELECT id, v FROM ROWS")),
  EXPORT(
      "export: {select: \"SELECT id, v FROM ROWS ORDER BY id\", to: out/latest.csv, allow_empty: true}");

  private static final String ROWS =
      "(SELECT * FROM ods.e WHERE dt = '${dt}' AND v > ${floor}) today";

  private final String task;

  WriteKind(String task) {
    this.task = task;
  }

  private static String script(String... statements) {
    return "sql: \"SET hive.exec.dynamic.partition.mode=nonstrict; "
        + String.join("; ", statements)
        + "\"";
  }

  /** The task's keys, in flow style. */
  String task() {
    return "{" + task.replace("ROWS", ROWS) + "}";
  }

  /** The table that the task writes. Empty for an export. */
  Optional<String> table() {
    return Optional.of(name().toLowerCase(Locale.ROOT)).filter(name -> this != EXPORT);
  }
}
