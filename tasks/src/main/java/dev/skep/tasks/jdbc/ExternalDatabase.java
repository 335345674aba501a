package dev.skep.tasks.jdbc;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.place.Place;
import dev.skep.place.Targets;
import dev.skep.store.MysqlAddress;
import dev.skep.task.Scope;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskFailure;
import dev.skep.tasks.source.TaskMonitor;
import dev.skep.yaml.Located;
import dev.skep.yaml.Template;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/** A database that the settings name. */
public final class ExternalDatabase {
  private static final Pattern SECRET_IN_URL =
      Pattern.compile("(?i)(?:password|pwd|secret|token)=([^&;]+)|(?://[^/:@]+:|:\\w+/)([^@/]+)@");
  private static final String NAME = "(?:[\\p{L}_][\\p{L}\\d_$#]*|\"[^\"]+\"|`[^`]+`|\\[[^]]+])";
  private static final Pattern TABLE = Pattern.compile(NAME + "(?:\\." + NAME + "){0,2}");
  private static final String SQLITE = "jdbc:sqlite:";

  final Vendor vendor;
  private final Located<String> name;
  private final DatabaseConnection settings;
  private final Path project;

  private ExternalDatabase(Located<String> name, DatabaseConnection settings, Path project) {
    this.name = name;
    this.settings = settings;
    this.project = project;
    vendor = Vendor.of(settings.url());
  }

  /** Looks a connection up and registers its secrets for masking. Does not connect. */
  public static ExternalDatabase of(Located<String> name, Scope scope) {
    DatabaseConnection settings = scope.connection(name, DatabaseConnection.class);
    settings.password().ifPresent(scope::conceal);
    SECRET_IN_URL
        .matcher(settings.url())
        .results()
        .forEach(secret -> scope.conceal(secret.group(secret.group(1) != null ? 1 : 2)));
    return new ExternalDatabase(name, settings, scope.project());
  }

  public String name() {
    return name.value();
  }

  /** Fills in placeholders so that values stay text in this database's SQL. */
  public String sql(Template query, Scope scope) {
    return scope.foreignSql(query, vendor.dialect()).strip().replaceFirst(";+$", "");
  }

  /** A table's name as the user spelled it. Fails if the text is more than a name. */
  public String table(Template table, Scope scope) {
    String text = scope.foreignSql(table, vendor.dialect()).strip();
    if (!TABLE.matcher(text).matches()) {
      throw table.error(
          "Write a table as name or schema.name, and quote an unusual name as the database does.");
    }
    return text;
  }

  /**
   * Identifies a table, the same way for every connection to its database and every spelling of its
   * name.
   */
  public Place place(String table, PartitionSpec rows, String shown) {
    return new TableIdentity(vendor, settings, project).place(table, rows, shown);
  }

  enum Purpose {
    READ,
    WRITE
  }

  /** Waits for this process's other exports, if the database allows only one writer. */
  Optional<WriteTurn> awaitTurn(TaskContext context) throws IOException {
    return vendor == Vendor.SQLITE
        ? Optional.of(WriteTurn.ofFile(url(), context))
        : Optional.empty();
  }

  /** Begins a transaction, which is aborted if the task is cancelled. */
  DatabaseTransaction connect(Purpose purpose, TaskContext context) throws IOException {
    Callable<Connection> login =
        () -> {
          try {
            return open(purpose);
          } catch (SQLException e) {
            throw TaskFailure.platform("Cannot connect to " + name() + ": " + e.getMessage(), e);
          }
        };
    return new DatabaseTransaction(this, new TaskMonitor(context).detached(login), context);
  }

  private Connection open(Purpose purpose) throws SQLException {
    String url = url();
    Properties properties = new Properties();
    properties.putAll(vendor.properties(settings.timeout()));
    if (vendor == Vendor.MYSQL) {
      // With some drivers the server could then ask for any file on this machine. Skep's own sends
      // a file only if the statement names it, and an export runs no SQL of the user's.
      boolean loads = purpose == Purpose.WRITE && settings.jars().isEmpty();
      properties.setProperty("allowLocalInfile", Boolean.toString(loads));
    }
    properties.putAll(settings.properties());
    settings.user().ifPresent(user -> properties.setProperty("user", user));
    settings.password().ifPresent(password -> properties.setProperty("password", password));
    if (vendor == Vendor.MYSQL && settings.jars().isEmpty()) {
      MysqlAddress address = MysqlAddress.of(url, properties);
      return open(address.url(), address.options(), purpose);
    }
    return open(url, properties, purpose);
  }

  private Connection open(String url, Properties properties, Purpose purpose) throws SQLException {
    if (vendor == Vendor.MYSQL && purpose == Purpose.READ) {
      // QueryRows needs server-side prepared statements, which batch rewriting turns off.
      String overridden = "(?i)rewriteBatchedStatements|useServerPrepStmts";
      properties.keySet().removeIf(key -> key.toString().matches(overridden));
      properties.setProperty("useServerPrepStmts", "true");
    }
    List<Path> jars = settings.jars().stream().map(project::resolve).toList();
    Optional<Driver> driver = Drivers.find(url, jars, settings.driver());
    if (driver.isEmpty()) {
      throw name.error(
          "No driver takes a URL that starts with jdbc:%s:. Name its jar under the connection's 'jars'."
              .formatted(url.split(":", 3)[1]));
    }
    Connection connection = driver.get().connect(url, properties);
    if (connection == null) {
      throw new SQLException("the driver does not take its url");
    }
    return connection;
  }

  /** The file of a SQLite database. */
  public Optional<Path> localFile() {
    return Targets.sqliteFile(project, settings.url());
  }

  private String url() {
    String url = settings.url();
    if (vendor == Vendor.SQLITE && !url.matches("(?s)" + SQLITE + "(file:|:).*")) {
      return SQLITE + project.resolve(url.substring(SQLITE.length()));
    }
    return url;
  }
}
