package dev.skep.embedded.storage;

/** Whether DuckDB's reader finds the same lines in a text file as Hive does, and how they end. */
enum LineEnds {
  LF,
  CRLF,
  /** It has blank or huge lines, mixed line ends, or bytes that are not UTF-8. */
  IRREGULAR
}
