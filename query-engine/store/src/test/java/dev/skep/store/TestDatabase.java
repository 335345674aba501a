package dev.skep.store;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.skep.servers.DatabaseServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/**
 * Real databases for tests. A server starts on loopback when it is first used, and stops with the
 * JVM. One that is not installed skips the test, or fails it where {@code CI=true}.
 */
public enum TestDatabase {
  SQLITE,
  MARIADB,
  POSTGRESQL;

  public static final String USER = DatabaseServer.USER;
  public static final String PASSWORD = DatabaseServer.PASSWORD;

  private static final Map<String, DatabaseServer> SERVERS = new HashMap<>();

  /** The JDBC URL, with credentials, of a new and empty database. */
  public String newUrl() {
    return newUrl(List.of());
  }

  /** The URL of a new database on a MariaDB server that is started with further options. */
  public static String newMariaDbUrl(String... serverOptions) {
    return MARIADB.newUrl(List.of(serverOptions));
  }

  private String newUrl(List<String> serverOptions) {
    if (this == SQLITE) {
      return newSqliteUrl();
    }
    // A tag cannot leave out single values of a parameterized test, whose SQLite case should run.
    assumeTrue(
        !List.of(System.getProperty("excludedGroups", "").split(",")).contains("server"),
        "Tests that need a server are excluded.");
    String key = name() + serverOptions;
    synchronized (SERVERS) {
      try {
        if (!SERVERS.containsKey(key)) {
          SERVERS.put(key, start(DatabaseServer.Kind.valueOf(name()), serverOptions));
        }
        return SERVERS.get(key).newDatabase().url();
      } catch (IOException | SQLException | InterruptedException e) {
        throw new IllegalStateException("Cannot start " + this, e);
      }
    }
  }

  /** A store on a new and empty database. */
  public Store newStore() {
    return Store.open(newUrl(), Path.of("."));
  }

  private static DatabaseServer start(DatabaseServer.Kind kind, List<String> options)
      throws IOException, InterruptedException {
    assumeTrue(
        kind.isInstalled() || Boolean.parseBoolean(System.getenv("CI")), kind.howToInstall());
    return new DatabaseServer(kind, options);
  }

  private static String newSqliteUrl() {
    try {
      Path folder = Files.createTempDirectory("skep-test-database");
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(folder.toFile())));
      return "jdbc:sqlite:" + folder.resolve("test.db");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
