package dev.skep.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A real MariaDB or PostgreSQL on loopback, which does not sync its commits. */
public final class DatabaseServer implements AutoCloseable {
  public static final String USER = "skep";
  public static final String PASSWORD = "hunter2-secret";

  private static final String OWNER = System.getProperty("user.name");

  /** The kinds of server. */
  public enum Kind {
    MARIADB("mariadbd", "mariadb-server"),
    POSTGRESQL("initdb", "postgresql");

    private final String program;
    private final String debianPackage;

    Kind(String program, String debianPackage) {
      this.program = program;
      this.debianPackage = debianPackage;
    }

    public boolean isInstalled() {
      return find(program).isPresent();
    }

    public String howToInstall() {
      return program + " is not installed (Debian's package " + debianPackage + ")";
    }
  }

  /** One database of a server. */
  public record Schema(Kind kind, int port, String name) {
    /** With credentials. */
    public String url() {
      return "jdbc:%s://127.0.0.1:%d/%s?user=%s&password=%s"
          .formatted(kind == Kind.MARIADB ? "mariadb" : "postgresql", port, name, USER, PASSWORD);
    }

    /** The command line on which the server's own client runs a statement. */
    public List<String> client(String sql) {
      if (kind == Kind.POSTGRESQL) {
        return List.of(
            "psql",
            "--no-psqlrc",
            "--quiet",
            url().substring("jdbc:".length()),
            "--command=" + sql);
      }
      String options =
          "mariadb --no-defaults --batch --quick --skip-column-names --local-infile --default-character-set=utf8mb4 --host=127.0.0.1 --port=%d --user=%s --password=%s %s";
      return command(
          List.of(options.formatted(port, USER, PASSWORD, name).split(" ")), "--execute=" + sql);
    }
  }

  private final Kind kind;
  private final ServerProcesses processes = new ServerProcesses("database");
  private final Path folder = processes.folder();
  private final int port = ServerProcesses.freePort();
  private int databases;

  /** Starts a server with further options. It stops on close, or with the JVM. */
  public DatabaseServer(Kind kind, List<String> options) throws IOException, InterruptedException {
    this.kind = kind;
    List<String> server = kind == Kind.MARIADB ? prepareMariaDb() : preparePostgreSql();
    Process started =
        processes.start(
            "server", new ProcessBuilder(command(server, options.toArray(String[]::new))));
    if (kind == Kind.POSTGRESQL) {
      // Killed, it would leave its shared memory behind.
      processes.quitFirst(started);
    }
    processes.await(
        kind.toString(),
        Duration.ofMinutes(2),
        () -> {
          connect().close();
          return true;
        });
  }

  private List<String> prepareMariaDb() throws IOException, InterruptedException {
    Path account = folder.resolve("account.sql");
    Files.writeString(
        account,
        "GRANT ALL ON *.* TO '%s'@'127.0.0.1' IDENTIFIED BY '%s' WITH GRANT OPTION;\n"
            .formatted(USER, PASSWORD));
    String[] options = {
      "--no-defaults",
      "--datadir=" + folder.resolve("data"),
      "--user=" + OWNER,
      "--skip-name-resolve",
      "--innodb-log-file-size=8M",
      "--innodb-flush-log-at-trx-commit=2"
    };
    processes.run(
        "install", new ProcessBuilder(command(List.of(program("mariadb-install-db")), options)));
    return command(
        command(List.of(program("mariadbd")), options),
        "--bind-address=127.0.0.1",
        "--port=" + port,
        "--socket=" + folder.resolve("socket"),
        "--init-file=" + account);
  }

  private List<String> preparePostgreSql() throws IOException, InterruptedException {
    Path password = Files.writeString(folder.resolve("password"), PASSWORD);
    List<String> user = List.of();
    if (OWNER.equals("root")) {
      // PostgreSQL refuses to run as root.
      user = List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups");
      processes.run("chown", new ProcessBuilder("chown", "-R", "postgres", folder.toString()));
    }
    String data = folder.resolve("data").toString();
    processes.run(
        "initdb",
        new ProcessBuilder(
            command(
                user,
                program("initdb"),
                "--pgdata=" + data,
                "--no-sync",
                "--encoding=UTF8",
                "--locale=C",
                "--username=" + USER,
                "--auth=scram-sha-256",
                "--pwfile=" + password)));
    return command(
        user,
        program("postgres"),
        "-D",
        data,
        "--listen_addresses=127.0.0.1",
        "--port=" + port,
        "--unix_socket_directories=",
        "--fsync=off");
  }

  /** Creates an empty database. */
  public synchronized Schema newDatabase() throws SQLException {
    String name = "test" + ++databases;
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE DATABASE " + name + (kind == Kind.MARIADB ? " CHARACTER SET utf8mb4" : ""));
    }
    return new Schema(kind, port, name);
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(
        new Schema(kind, port, kind == Kind.MARIADB ? "mysql" : "postgres").url());
  }

  @Override
  public void close() {
    processes.close();
  }

  private static List<String> command(List<String> start, String... more) {
    return Stream.concat(start.stream(), Stream.of(more)).toList();
  }

  private String program(String name) {
    return find(name).orElseThrow(() -> new IllegalStateException(kind.howToInstall())).toString();
  }

  private static Optional<Path> find(String program) {
    List<Path> folders = new ArrayList<>();
    Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":"))
        .map(Path::of)
        .forEach(folders::add);
    Path versions = Path.of("/usr/lib/postgresql");
    if (Files.isDirectory(versions)) {
      try (Stream<Path> installed = Files.list(versions)) {
        installed.sorted().forEach(version -> folders.add(0, version.resolve("bin")));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return folders.stream()
        .map(each -> each.resolve(program))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
