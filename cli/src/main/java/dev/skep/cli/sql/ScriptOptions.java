package dev.skep.cli.sql;

import dev.skep.engine.Principal;
import dev.skep.engine.SessionOptions;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
import dev.skep.project.Project;
import dev.skep.session.ScriptRunner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of the {@code hive} command that name scripts, and set up their session. */
public final class ScriptOptions {
  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec spec;

  @Option(names = "-e", paramLabel = "SQL", description = "Statements to run.")
  private List<String> texts = new ArrayList<>();

  @Option(names = "-f", paramLabel = "FILE", description = "A script to run.")
  private List<String> files = new ArrayList<>();

  @Option(names = "-i", paramLabel = "FILE", description = "A script to run first.")
  private List<String> initFiles = new ArrayList<>();

  @Option(
      names = {"--database", "-database"},
      paramLabel = "NAME",
      description = "The database to start in.")
  private @Nullable String database;

  @Option(
      names = {"-d", "--define", "--hivevar", "-hivevar"},
      paramLabel = "K=V",
      description = "A variable.")
  private Map<String, String> variables = new LinkedHashMap<>();

  @Option(
      names = {"--hiveconf", "-hiveconf"},
      paramLabel = "K=V",
      description = "A setting.")
  private Map<String, String> settings = new LinkedHashMap<>();

  /** The scripts' texts. {@code folder} is where the paths of others start from. */
  public record Loaded(Path folder, List<SqlText> preamble, List<SqlText> work) {
    /** Returns false if they ended early. */
    public boolean run(ScriptRunner runner) {
      return runner.run(preamble) && runner.run(work);
    }

    /** Reads the script that a {@code source} statement names. */
    public SqlText source(String name, Position namedAt) {
      return new ScriptFiles(folder).read(name, namedAt);
    }
  }

  /** Whether -e or -f is given. */
  public boolean hasWork() {
    return !texts.isEmpty() || !files.isEmpty();
  }

  public boolean isEmpty() {
    return !hasWork()
        && initFiles.isEmpty()
        && database == null
        && variables.isEmpty()
        && settings.isEmpty();
  }

  public Loaded read(Project project) {
    if (!texts.isEmpty() && !files.isEmpty()) {
      throw new ParameterException(
          Objects.requireNonNull(spec).commandLine(),
          "Give -e or -f, not both. To run a file first, use -i.");
    }
    ScriptFiles scripts = new ScriptFiles(project.folder());
    List<SqlText> preamble = new ArrayList<>();
    if (database != null) {
      preamble.add(
          SqlText.generated("USE " + Quoting.name(database), Position.startOf("--database")));
    }
    initFiles.forEach(file -> preamble.add(scripts.read(file, Position.startOf("-i"))));
    List<SqlText> work = new ArrayList<>();
    texts.forEach(text -> work.add(SqlText.ofFile(text, "-e")));
    files.forEach(file -> work.add(scripts.read(file, Position.startOf("-f"))));
    for (List<SqlText> part : List.of(preamble, work)) {
      part.forEach(script -> project.secrets().concealNamedIn(script.text()));
    }
    return new Loaded(project.folder(), preamble, work);
  }

  public SessionOptions sessionOptions(Project project, Consumer<String> messages) {
    Map<String, String> allSettings = new LinkedHashMap<>(project.fill(project.settings().set()));
    allSettings.putAll(settings);
    Map<String, Position> places = new HashMap<>();
    project.settings().set().forEach((name, value) -> places.put(name, value.position()));
    settings.keySet().forEach(name -> places.put(name, Position.startOf("--hiveconf")));
    allSettings.forEach(project.secrets()::concealIfNamed);
    variables.forEach(project.secrets()::concealIfNamed);
    return new SessionOptions(
        Principal.LOCAL,
        project.settings().zone(),
        allSettings,
        places,
        variables,
        OptionalLong.empty(),
        messages);
  }
}
