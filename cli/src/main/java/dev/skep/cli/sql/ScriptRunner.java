package dev.skep.cli.sql;

import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.Scripts;
import dev.skep.hiveql.tree.Statement;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs scripts statement by statement. Each run answers whether the work may go on. */
final class ScriptRunner implements AutoCloseable {
  private static final int MAX_SOURCE_DEPTH = 50;
  private static final Pattern SHAPES_SESSION =
      Pattern.compile(
          "(?i)(use|add|delete|drop\\s+(database|schema)|(create|drop)\\s+temporary\\s+(function|macro))\\b");

  private final Supplier<SqlSession> sessions;
  private final SqlSession session;
  private final ClientSettings settings;
  private final ScriptFiles files;
  private final Layout layout;
  private final Reporter reporter;
  private final boolean force;

  /** The statements that another session must repeat to be like this one. */
  private final List<SqlText> setUp = new ArrayList<>();

  private String database = TableName.DEFAULT_DATABASE;
  private volatile @Nullable ParallelStatements overlap;
  private volatile boolean cancelled;

  ScriptRunner(
      Supplier<SqlSession> sessions,
      Set<String> givenSettings,
      ScriptFiles files,
      Layout layout,
      Reporter reporter,
      boolean force) {
    this.sessions = sessions;
    this.session = sessions.get();
    this.settings = new ClientSettings(session, givenSettings);
    this.files = files;
    this.layout = layout;
    this.reporter = reporter;
    this.force = force;
  }

  SqlSession session() {
    return session;
  }

  String database() {
    return database;
  }

  boolean runAll(List<SqlText> scripts) {
    cancelled = false;
    boolean goOn = scripts.stream().allMatch(script -> run(script, 0));
    return settle() && goOn;
  }

  /** Runs what arrives without waiting for the end, so that another program can converse. */
  void runStream(InputStream input) throws IOException {
    BufferedReader lines =
        new BufferedReader(new InputStreamReader(input, StandardCharsets.UTF_8.newDecoder()));
    StringBuilder pending = new StringBuilder();
    int firstLine = 1;
    int read = 0;
    try {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        read++;
        pending.append(line).append('\n');
        if (!lines.ready() && line.contains(";") && Scripts.isComplete(pending.toString())) {
          if (!runAll(List.of(fromInput(pending, firstLine)))) {
            return;
          }
          pending.setLength(0);
          firstLine = read + 1;
        }
      }
    } catch (CharacterCodingException e) {
      throw ScriptFiles.notUtf8("stdin");
    }
    runAll(List.of(fromInput(pending, firstLine)));
  }

  /** From another thread: stops what is running, and the rest of its script. */
  void cancel() {
    cancelled = true;
    session.cancel();
    ParallelStatements running = overlap;
    if (running != null) {
      running.cancel();
    }
  }

  @Override
  public void close() {
    session.close();
  }

  private static SqlText fromInput(StringBuilder text, int firstLine) {
    return SqlText.written(text.toString(), new Position("stdin", firstLine, 1), 1);
  }

  private boolean run(SqlText script, int depth) {
    for (SqlText statement : Scripts.split(script)) {
      if (cancelled || Shell.isExit(statement.text()) || !runStatement(statement, depth)) {
        return false;
      }
    }
    return true;
  }

  private boolean runStatement(SqlText statement, int depth) {
    reporter.starting(statement);
    boolean forced = force || settings.isOn(ClientSettings.IGNORE_ERRORS);
    try {
      if (Scripts.argumentOf("source", statement).isPresent()) {
        return run(sourced(statement, depth), depth + 1);
      } else if (ClientSettings.mayChange(statement) && statement.text().contains("=")) {
        change(statement);
        return true;
      } else if (settings.isOn(ClientSettings.PARALLEL) && startBesideOthers(statement, forced)) {
        return !Objects.requireNonNull(overlap).hasStopped();
      } else if (!settle()) {
        return false;
      } else if (ClientSettings.mayChange(statement)) {
        change(statement);
        return true;
      }
      long start = System.nanoTime();
      ResultPrinter printer = printer(reporter.out());
      session.run(statement, printer);
      reporter.done(start, printer.rows());
      remember(statement);
      return true;
    } catch (RuntimeException | StackOverflowError e) {
      if (!settle()) {
        return false;
      }
      reporter.failed(e);
      return forced && !(e instanceof ResultPrinter.ReaderGone);
    }
  }

  /** Follows what a statement that has succeeded did to the session. */
  private void remember(SqlText statement) {
    if (!SHAPES_SESSION.matcher(statement.text()).lookingAt()) {
      return;
    }
    Statement parsed = session.parse(statement);
    if (parsed instanceof Statement.Use use) {
      database = use.database().name();
    } else if (parsed instanceof Statement.DropDatabase drop) {
      database = drop.name().name().equals(database) ? TableName.DEFAULT_DATABASE : database;
    } else {
      setUp.add(statement);
    }
  }

  private void change(SqlText statement) {
    session.run(statement, printer(reporter.out()));
    reporter.out().flush();
    settings.changedBy(statement);
    setUp.add(statement);
  }

  private SqlText sourced(SqlText statement, int depth) {
    if (depth >= MAX_SOURCE_DEPTH) {
      throw new HiveQlException(
          Code.LIMIT_EXCEEDED,
          statement.positionOf(0),
          "Scripts source each other more than "
              + MAX_SOURCE_DEPTH
              + " deep. Look for one that sources itself.");
    }
    // An earlier statement cannot write a script, so there is no need to wait for it.
    return files.read(
        Scripts.argumentOf("source", session.substituted(statement)).orElseThrow(),
        statement.positionOf(0));
  }

  private boolean startBesideOthers(SqlText statement, boolean forced) {
    ParallelStatements running = overlap;
    if (running == null) {
      running = new ParallelStatements(session, sessions, reporter);
      overlap = running;
    }
    boolean header = settings.isOn(ClientSettings.PRINT_HEADER);
    return running.start(
        statement, database, List.copyOf(setUp), out -> layout.printer(out, header), forced);
  }

  /** Waits for overlapping statements, and answers whether the script goes on after them. */
  private boolean settle() {
    ParallelStatements running = overlap;
    boolean goOn = running == null || running.finish();
    overlap = null;
    return goOn;
  }

  private ResultPrinter printer(PrintStream out) {
    return layout.printer(out, settings.isOn(ClientSettings.PRINT_HEADER));
  }
}
