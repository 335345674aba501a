package dev.skep.formats.duckdb;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** Starts DuckDB instances that hold no data, download nothing and stream their results. */
public final class DuckDb {
  private DuckDb() {}

  /** A new instance, with its own memory limit and settings. It spills into {@code spill}. */
  public static DuckDBConnection open(Path spill) throws SQLException {
    Properties options = new Properties();
    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("autoload_known_extensions", "false");
    options.setProperty("temp_directory", spill.toAbsolutePath().toString());
    options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    return (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
  }
}
