package dev.skep.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Applies the migrations that a component lacks, one process at a time. */
final class Migrator {
  private final ConnectionSource database;
  private final StoreDialect dialect;
  private final Connection connection;

  Migrator(ConnectionSource database, Connection connection) {
    this.database = database;
    this.dialect = database.dialect();
    this.connection = connection;
  }

  /** After a failure the connection must be discarded, which rolls back and frees the lock. */
  void migrate(String component, List<Migration> migrations) throws SQLException {
    if (version(component, migrations.size()) == migrations.size()) {
      return;
    }
    for (String statement : dialect.beginMigration()) {
      execute(statement);
    }
    if (!givesRow(dialect.findSchema())) {
      apply("CREATE TABLE skep_writer (id BIGINT PRIMARY KEY)");
      if (!givesRow("SELECT id FROM skep_writer")) {
        execute("INSERT INTO skep_writer VALUES (1)");
      }
      apply(
          "CREATE TABLE skep_schema"
              + " (component {key} NOT NULL, version BIGINT NOT NULL,"
              + " PRIMARY KEY (component, version))");
    }
    for (int next = version(component, migrations.size()); next < migrations.size(); next++) {
      for (String statement : migrations.get(next).statements()) {
        apply(statement);
      }
      migrations.get(next).conversion().accept(new Handle(database, connection));
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO skep_schema VALUES (?, ?)")) {
        insert.setString(1, component);
        insert.setInt(2, next + 1);
        insert.executeUpdate();
      }
    }
    execute(dialect.endMigration());
  }

  private int version(String component, int known) throws SQLException {
    if (!givesRow(dialect.findSchema())) {
      return 0;
    }
    try (PreparedStatement query =
        connection.prepareStatement("SELECT max(version) FROM skep_schema WHERE component = ?")) {
      query.setString(1, component);
      try (ResultSet row = query.executeQuery()) {
        int version = row.next() ? row.getInt(1) : 0;
        if (version > known) {
          throw new StoreException(
              "The store %s was written by a newer Skep: its %s is version %d, and this Skep knows %d. Upgrade Skep."
                  .formatted(database.description(), component, version, known),
              null);
        }
        return version;
      }
    }
  }

  private void apply(String statement) throws SQLException {
    try {
      execute(dialect.spell(statement, connection));
    } catch (SQLException e) {
      if (!dialect.wasAlreadyApplied(e)) {
        throw e;
      }
    }
  }

  private boolean givesRow(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      return rows.next();
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
