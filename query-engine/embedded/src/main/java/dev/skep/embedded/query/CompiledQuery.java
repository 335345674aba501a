package dev.skep.embedded.query;

import java.util.List;

/**
 * A query in DuckDB's SQL, over the files of the partitions that it needs. It is valid until the
 * statement ends.
 *
 * @param sql gives the outputs, named by {@link #column}, in the query's order
 * @param unorderedSql gives them in any order, followed by the columns that {@code orderBy} reads
 * @param orderBy the terms of an ORDER BY that restores the order; empty if there is none
 * @param inputBytes the size of the files that it reads
 */
public record CompiledQuery(
    String sql, String unorderedSql, List<String> orderBy, long inputBytes) {
  /** From this much input on, a query is worth spreading over all threads at some cost. */
  public static final long LARGE_BYTES = 16 << 20;

  /** The name of an output, counting from 0. */
  public static String column(int index) {
    return "o" + index;
  }
}
