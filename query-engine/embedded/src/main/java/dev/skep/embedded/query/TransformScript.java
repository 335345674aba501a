package dev.skep.embedded.query;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.vector.TextRows;
import dev.skep.embedded.context.ActivityRecorder;
import dev.skep.embedded.context.ScratchFiles;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.duckdb.OrderedParquet;
import dev.skep.embedded.expression.ResultText;
import dev.skep.embedded.expression.Separators;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.storage.TableReader;
import dev.skep.engine.Dependency;
import dev.skep.engine.EngineException;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.generate.SelectBuilder;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.placeholder.SecretNames;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.jspecify.annotations.Nullable;

/**
 * Runs the script of a TRANSFORM as Hive does: without a shell, in a folder that holds the files of
 * ADD FILE, with one row to a line on its input and output.
 */
public record TransformScript(
    SessionState session,
    Executor executor,
    ScratchFiles scratch,
    TableReader reader,
    ActivityRecorder recorder,
    Path project,
    Set<Path> addedFiles,
    PlanNode.Transform transform) {
  private static final int ERROR_LINES_SHOWN = 10;

  private PlanNode.Script script() {
    return transform.script();
  }

  /** The line that the script gets for a row. */
  String lineSql(ColumnSql sql) {
    Map<String, String> format = script().inputFormat();
    String nullText = DuckDbSql.string(format.getOrDefault("serialization.null.format", "\\N"));
    String separator = format.getOrDefault("field.delim", "\001");
    // A lone value may be a whole line, for the script to split.
    boolean lone = transform.arguments().size() == 1;
    Separators reserved = lone ? Separators.LINE_BREAKS : Separators.LINE_BREAKS.plus(separator);
    Separators separators = session.wrapsOnOverflow() ? Separators.NONE : reserved;
    StringJoiner line =
        new StringJoiner(", ", "concat_ws(" + DuckDbSql.string(separator) + ", ", ")");
    for (Expr value : transform.arguments()) {
      String raw = ResultText.sql(sql.of(value), value.type());
      String remedy = "Remove it with regexp_replace";
      String text = separators.checked(raw, value.type(), "the script's input", remedy);
      line.add("coalesce(" + text + ", " + nullText + ")");
    }
    return line.toString();
  }

  /** Feeds the script the lines of a query, and gives what it printed. */
  SelectBuilder run(String lines) {
    Path results = scratch.newFolder();
    Path output = results.resolve("output");
    Path errors = results.resolve("errors");
    try {
      Path folder = workingFolder();
      ProcessBuilder builder = new ProcessBuilder(command(folder));
      builder.environment().remove(SecretNames.SERVER_TOKEN);
      builder.redirectOutput(output.toFile()).redirectError(errors.toFile());
      Process process = builder.directory(folder.toFile()).start();
      try {
        executor.stoppable(() -> kill(process), () -> feed(process, lines, output));
      } finally {
        kill(process);
      }
      executor.checkpoint();
      if (process.exitValue() != 0) {
        throw failure("ended with status " + process.exitValue() + "." + lastLines(errors), null);
      }
    } catch (IOException e) {
      throw failure("cannot run: " + e.getMessage() + ". Bring a script in with ADD FILE.", e);
    }
    return read(output);
  }

  private Path workingFolder() throws IOException {
    Path folder = scratch.newFolder();
    for (Path file : addedFiles) {
      Path copy = folder.resolve(file.getFileName().toString());
      Files.deleteIfExists(copy);
      if (Files.isDirectory(file)) {
        Files.createSymbolicLink(copy, file);
      } else if (!Files.copy(file, copy).toFile().setExecutable(true)) {
        throw new IOException(copy + " cannot be made executable");
      }
    }
    return folder;
  }

  private List<String> command(Path folder) {
    StringMatcherFactory matchers = StringMatcherFactory.INSTANCE;
    List<String> words =
        new StringTokenizer(script().command(), matchers.splitMatcher(), matchers.quoteMatcher())
            .getTokenList();
    if (words.isEmpty()) {
      throw new HiveQlException(Code.INVALID, script().position(), "USING names no command.");
    }
    recordFilesNamed(words);
    List<String> command = new ArrayList<>(words);
    Path added = folder.resolve(words.get(0));
    if (Files.isRegularFile(added)) {
      command.set(0, added.toAbsolutePath().toString());
    }
    return command;
  }

  /** Records the files named by absolute path, except an interpreter outside the project. */
  private void recordFilesNamed(List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      File file = new File(words.get(i));
      if (file.isAbsolute() && file.isFile() && (i > 0 || file.toPath().startsWith(project))) {
        recorder.recordDependency(new Dependency(Dependency.Kind.FILE, words.get(i)));
      }
    }
  }

  private void feed(Process process, String lines, Path output) {

    try (PrintWriter input = new PrintWriter(process.outputWriter(StandardCharsets.UTF_8))) {
      // A script may stop reading, as head does. Its exit status tells whether that is a failure.
      TextRows.Taker printing =
          rows -> {
            for (int row = 0; row < rows.rows(); row++) {
              input.append(rows.string(row, 0)).append('\n');
            }
          };
      new OrderedParquet(executor, lines, 1, /* shuffles= */ true)
          .stream(List.of(HiveType.Primitive.STRING), printing);
    }
    try {
      long printed = 0;
      while (!process.waitFor(200, TimeUnit.MILLISECONDS)) {
        // Only output counts as progress, so that a script that hangs meets the stall timeout.
        long size = output.toFile().length();
        if (size > printed) {
          executor.checkpoint();
          printed = size;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new EngineException(EngineException.Kind.CANCELLED, "The query was cancelled.", e);
    }
  }

  private static void kill(Process process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private static String lastLines(Path errors) throws IOException {
    Deque<String> last = new ArrayDeque<>();
    try (BufferedReader reader =
        new BufferedReader(
            new InputStreamReader(Files.newInputStream(errors), StandardCharsets.UTF_8))) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        last.add(line);
        if (last.size() > ERROR_LINES_SHOWN) {
          last.remove();
        }
      }
    }
    return last.isEmpty() ? "" : " Its last messages:\n" + String.join("\n", last);
  }

  private EngineException failure(String what, @Nullable Throwable cause) {
    String message = script().position() + ": The script '" + script().command() + "' " + what;
    return new EngineException(EngineException.Kind.DATA, message, cause);
  }

  private SelectBuilder read(Path output) {
    List<Column> columns =
        transform.columns().stream()
            .map(column -> new Column(ColumnSql.name(column), column.type()))
            .toList();
    Map<String, String> format = new HashMap<>(script().outputFormat());
    if (script().lastTakesRest()) {
      format.put("serialization.last.column.takes.rest", "true");
    }
    return SelectBuilder.of(reader.textFile(output, columns, format));
  }
}
