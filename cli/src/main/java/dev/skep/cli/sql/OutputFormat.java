package dev.skep.cli.sql;

/** The {@code hive} command's own format, and beeline's. */
enum OutputFormat {
  HIVE,
  TABLE,
  VERTICAL,
  CSV2,
  TSV2,
  DSV,
  CSV,
  TSV,
  JSON
}
