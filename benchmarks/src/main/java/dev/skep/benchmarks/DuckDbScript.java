package dev.skep.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * Runs a file of statements, each ended by a semicolon at the end of a line, directly on DuckDB.
 * {@code MKDIR path} makes a folder, as the program around a hand-written script would.
 */
public final class DuckDbScript {
  public static final String MKDIR = "MKDIR ";

  private DuckDbScript() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
      for (String sql : Files.readString(Path.of(arguments[0])).strip().split(";\n")) {
        if (sql.startsWith(MKDIR)) {
          Files.createDirectories(Path.of(sql.substring(MKDIR.length())));
          continue;
        }
        try (Statement statement = connection.createStatement()) {
          if (statement.execute(sql)) {
            print(statement.getResultSet(), System.out::println);
          }
        }
      }
    }
  }

  /** Gives each row as {@code skep sql} prints it. */
  public static void print(ResultSet rows, Consumer<String> lines) throws SQLException {
    while (rows.next()) {
      StringJoiner row = new StringJoiner("\t");
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        row.add(Objects.requireNonNullElse(rows.getString(i), "NULL"));
      }
      lines.accept(row.toString());
    }
  }
}
