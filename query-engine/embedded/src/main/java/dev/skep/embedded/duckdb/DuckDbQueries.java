package dev.skep.embedded.duckdb;

import dev.skep.duckdb.DuckDb;

/** Runs queries whose results are small enough to hold in memory. */
@FunctionalInterface
public interface DuckDbQueries {
  void forEach(String sql, DuckDb.RowReader eachRow);
}
