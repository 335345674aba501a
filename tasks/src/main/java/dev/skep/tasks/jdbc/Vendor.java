package dev.skep.tasks.jdbc;

import dev.skep.placeholder.ForeignDialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;

/** What differs between databases, for those that Skep has drivers for. */
enum Vendor {
  MYSQL,
  POSTGRESQL,
  SQLITE,
  OTHER;

  /** SQLITE_OPEN_READWRITE, which unlike the default does not create a file that is missing. */
  private static final String SQLITE_EXISTING = "2";

  static Vendor of(String url) {
    return switch (url.split(":", 3)[1]) {
      case "mysql", "mariadb" -> MYSQL;
      case "postgresql" -> POSTGRESQL;
      case "sqlite" -> SQLITE;
      default -> OTHER;
    };
  }

  Map<String, String> properties(Duration timeout) {
    String millis = Long.toString(timeout.toMillis());
    String seconds = Long.toString(Math.max(1, timeout.toSeconds()));
    return switch (this) {
      case MYSQL ->
          Map.of(
              "connectTimeout", millis,
              // A TINYINT(1) may hold 5.
              "tinyInt1isBit", "false",
              "yearIsDateType", "false");
      case POSTGRESQL ->
          Map.of(
              "connectTimeout",
              seconds,
              "loginTimeout",
              seconds,
              "stringtype",
              "unspecified",
              "reWriteBatchedInserts",
              "true");
      case SQLITE -> Map.of("busy_timeout", millis, "open_mode", SQLITE_EXISTING);
      case OTHER -> Map.of();
    };
  }

  ForeignDialect dialect() {
    return switch (this) {
      case MYSQL -> ForeignDialect.MYSQL;
      case POSTGRESQL -> ForeignDialect.POSTGRESQL;
      case SQLITE -> ForeignDialect.SQLITE;
      case OTHER -> ForeignDialect.OTHER;
    };
  }

  /**
   * Makes the server use the pipeline's zone for instants, and reject a value that does not fit.
   *
   * @return the session's zone
   */
  ZoneId prepare(Connection connection, ZoneId zone, Instant from) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (this == POSTGRESQL) {
        // PostgreSQL reads '+08:00' with the POSIX sign, which is the opposite of ISO's.
        statement.execute(
            zone.normalized() instanceof ZoneOffset offset
                ? "SET TIME ZONE INTERVAL '" + offset.getTotalSeconds() + " seconds'"
                : "SET TIME ZONE '" + zone.getId() + "'");
      } else if (this == MYSQL) {
        statement.execute(
            // By default, a key of 0 is stored as the next AUTO_INCREMENT number.
            "SET sql_mode = CONCAT_WS(',', 'STRICT_ALL_TABLES', 'NO_AUTO_VALUE_ON_ZERO',"
                + " NULLIF(@@sql_mode, '')), net_write_timeout = 3600");
        return setMysqlZone(statement, zone, from);
      }
    }
    return zone;
  }

  private static ZoneId setMysqlZone(Statement statement, ZoneId zone, Instant from)
      throws SQLException {
    try {
      statement.execute("SET time_zone = '" + zone.getId() + "'");
      return zone;
    } catch (SQLException zoneTablesNotLoaded) {
      // If the offset changed between two periods, one hour would belong to neither or to both.
      ZoneOffset offset =
          zone.getRules().nextTransition(from) == null
              ? zone.getRules().getOffset(from)
              : ZoneOffset.UTC;
      statement.execute("SET time_zone = '" + offset.getId().replace("Z", "+00:00") + "'");
      return offset;
    }
  }
}
