package dev.skep.store;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Applies the migrations that a component lacks, one process at a time. */
record Migrator(ConnectionSource database, StoreDialect dialect, Handle handle) {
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
      migrations.get(next).conversion().accept(new Handle(database, handle.connection()));
      handle.execute("INSERT INTO skep_schema VALUES (?, ?)", component, next + 1);
    }
    execute(dialect.endMigration());
  }

  int version(String component, int known) {
    String query = "SELECT max(version) FROM skep_schema WHERE component = ?";
    int version = givesRow(dialect.findSchema()) ? (int) handle.number(query, component) : 0;
    if (version > known) {
      throw new StoreException(
          "The store %s was written by a newer Skep: its %s is version %d, and this Skep knows %d. Upgrade Skep."
              .formatted(database.description(), component, version, known),
          null);
    }
    return version;
  }

  private void apply(String statement) throws SQLException {
    try {
      execute(dialect.spell(statement, handle.connection()));
    } catch (SQLException e) {
      if (!dialect.wasAlreadyApplied(e)) {
        throw e;
      }
    }
  }

  private boolean givesRow(String query) {
    return !handle.list(query, row -> true).isEmpty();
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = handle.connection().createStatement()) {
      statement.execute(sql);
    }
  }
}
