package dev.skep.benchmarks.star;

import dev.skep.benchmarks.DuckDbScript;
import dev.skep.servers.Installation;
import dev.skep.servers.TrinoServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** One Trino server on loopback, which caches partitions and file lists. */
final class TrinoPeer implements PeerEngine {
  static final Installation INSTALLATION = TrinoServer.INSTALLATION;

  private static final String CATALOG =
      """
      hive.metastore=file
      hive.metastore.catalog.dir=local://{folder}
      fs.native-local.enabled=true
      local.location=/
      hive.metastore-cache-ttl=1h
      hive.metastore-cache-maximum-size=100000
      hive.file-status-cache-tables=*
      hive.file-status-cache-expire-time=1h
      """;

  private final TrinoServer server = new TrinoServer(CATALOG);
  private final Connection connection;

  TrinoPeer() throws Exception {
    connection = server.connect();
  }

  @Override
  public void use(StarWarehouse warehouse, StarLayout layout) throws SQLException {
    run("CREATE SCHEMA " + layout.database());
    connection.setSchema(layout.database());
    for (StarTable table : warehouse.tables()) {
      run(
          "CREATE TABLE %s (%s) WITH (format = '%s', external_location = 'local://%s', partitioned_by = ARRAY[%s])"
              .formatted(
                  table.name(),
                  table.allColumns().replace(" STRING", " VARCHAR"),
                  layout.format(),
                  warehouse.folder(layout, table),
                  layout.partitions(table) ? "'" + StarTable.DAY + "'" : ""));
      if (layout.partitions(table)) {
        run(
            "CALL system.sync_partition_metadata('%s', '%s', 'ADD')"
                .formatted(layout.database(), table.name()));
      } else {
        // Trino orders joins by these statistics, and broadcasts the tables that they show small.
        run("ANALYZE " + table.name());
      }
    }
  }

  @Override
  public List<String> run(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        DuckDbScript.print(statement.getResultSet(), rows::add);
      }
    }
    return rows;
  }

  @Override
  public void close() {
    server.close();
  }
}
