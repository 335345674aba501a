package dev.skep.cli.diff;

import dev.skep.attempt.PreviewRun;
import dev.skep.cli.ExitStatus;
import dev.skep.cli.ReportingCommand;
import dev.skep.cli.Workspace;
import dev.skep.cli.sql.ScriptOptions;
import dev.skep.dispatch.RunRequests;
import dev.skep.engine.SessionOptions;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.SqlText;
import dev.skep.ledger.Ledger;
import dev.skep.ledger.entry.RunRequest;
import dev.skep.pipeline.Pipeline;
import dev.skep.plan.Plan;
import dev.skep.plan.PlannedTask;
import dev.skep.plan.Variant;
import dev.skep.planner.Planner;
import dev.skep.preview.Baseline;
import dev.skep.preview.Overlays;
import dev.skep.preview.Preview;
import dev.skep.preview.TableDiff;
import dev.skep.project.Project;
import dev.skep.rerun.Takeback;
import dev.skep.session.ResultSink;
import dev.skep.session.ScriptClient;
import dev.skep.session.ScriptRunner;
import dev.skep.session.SqlSession;
import dev.skep.task.TaskFailure;
import dev.skep.yaml.DefinitionException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code skep diff}. */
@Command(
    sortOptions = false,
    description =
        "Compute a period or a script, publish nothing, and compare the result with what is stored.")
public final class DiffCommand extends ReportingCommand {
  @Spec private @Nullable CommandSpec spec;

  @Parameters(
      paramLabel = "PIPELINE",
      arity = "0..1",
      description = "A name in dags/, or a file's path.")
  private @Nullable String pipeline;

  @Option(
      names = "--dt",
      paramLabel = "D",
      description = "The period. Default: the last one that has ended.")
  private @Nullable String dt;

  @Option(names = "--task", paramLabel = "T", description = "Only this task. May be repeated.")
  private List<String> tasks = new ArrayList<>();

  @Option(
      names = "--param",
      paramLabel = "K=V",
      description = "A value for one of the pipeline's params. May be repeated.")
  private Map<String, String> parameters = new LinkedHashMap<>();

  @Mixin private ScriptOptions script = new ScriptOptions();

  @Option(names = "--engine", paramLabel = "E", description = "The engine that computes the rows.")
  private @Nullable String engine;

  @Option(
      names = "--key",
      paramLabel = "COLUMNS",
      split = ",",
      description = "Pair the rows that differ by these columns, and show what changed.")
  private List<String> key = new ArrayList<>();

  @Option(
      names = "--ignore",
      paramLabel = "COLUMNS",
      split = ",",
      description = "Do not compare these columns, such as a time of loading.")
  private List<String> ignored = new ArrayList<>();

  @Option(
      names = "--run-transforms",
      description = "Run the scripts of TRANSFORM. Skep cannot see what else they change.")
  private boolean runsTransforms;

  private final List<String> notes = new ArrayList<>();
  private final List<String> doubts = new ArrayList<>();

  public DiffCommand(Workspace workspace) {
    super(workspace);
  }

  @Override
  public Integer call() {
    if (pipeline != null && !script.isEmpty()) {
      throw mistake("Give a pipeline or a script with its variables, not both.");
    } else if (pipeline == null && !script.hasWork()) {
      throw mistake("Give a pipeline, or a script with -f or -e.");
    } else if (pipeline == null && (dt != null || !tasks.isEmpty() || !parameters.isEmpty())) {
      throw mistake(
          "--dt, --task and --param are for pipelines. Give a script its period with --hivevar dt=...");
    }
    DiffReport report = pipeline == null ? ofScript() : ofPipeline(pipeline);
    print(report, () -> report.print(out));
    return report.equal() ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private DiffReport ofPipeline(String name) {
    Project project = workspace.project();
    Planner planner = workspace.planner();
    Ledger ledger = new Ledger(project);
    Pipeline loaded = planner.folder().load(name);
    Variant variant = new Variant(parameters, Optional.ofNullable(engine));
    RunRequest request =
        new RunRequests(project, planner, () -> ledger)
            .manual(
                loaded,
                new RunRequests.Call(Optional.ofNullable(dt), tasks, false, variant, false));
    List<PlannedTask> chosen =
        request.plan().tasks().values().stream()
            .filter(task -> request.tasks().contains(task.name()))
            .toList();
    List<PlannedTask> computed = chosen.stream().filter(PreviewRun::runs).toList();
    Set<String> engines =
        computed.stream().map(PlannedTask::engine).collect(Collectors.toCollection(TreeSet::new));
    if (engines.size() > 1) {
      throw mistake(
          "The tasks run on the engines %s. Choose one with --engine."
              .formatted(String.join(" and ", engines)));
    }
    // The stored rows are those of plain runs, whichever options compute the new ones.
    Plan plain = planner.plan(loaded, request.plan().period(), Variant.PLAIN);
    Takeback takeback = new Takeback(project, ledger, planner, plain);
    Baseline baseline = takeback.baseline(computed.stream().map(PlannedTask::name).toList());
    try (Preview preview =
        preview(engines.stream().findFirst().orElse(Project.EMBEDDED_ENGINE), baseline)) {
      PreviewRun run = new PreviewRun(project, planner, preview, takeback);
      chosen.forEach(run::run);
      notes.addAll(run.notes());
      doubts.addAll(run.doubts());
      SessionOptions options = SessionOptions.plain(loaded.partitioning().zone(), notes::add);
      return report(preview, options.withSettings(project.fill(project.settings().set())));
    }
  }

  private DiffReport ofScript() {
    Project project = workspace.project();
    ScriptOptions.Loaded scripts = script.read(project);
    SessionOptions options = script.sessionOptions(project, workspace::tell);
    Set<String> periods =
        Stream.concat(options.variables().values().stream(), options.settings().values().stream())
            .filter(Baseline::looksLikeDate)
            .collect(Collectors.toSet());
    Baseline baseline = partition -> !Collections.disjoint(periods, partition.values().values());
    try (Preview preview = preview(engine == null ? project.defaultEngine() : engine, baseline)) {
      try (SqlSession session = new SqlSession(preview, options)) {
        scripts.run(new ScriptRunner(session, new QuietClient(scripts), false));
      }
      return report(preview, options);
    }
  }

  private Preview preview(String name, Baseline baseline) {
    Project project = workspace.project();
    project.requireEngine(name, DefinitionException::new);
    if (!project.isCluster(name) && project.engine(name) instanceof Overlays overlays) {
      return overlays.preview(baseline, runsTransforms);
    }
    throw new DefinitionException(
        "skep diff computes on this machine, and the engine '%s' is a cluster. To compare with what the cluster wrote, name its metastore as the 'catalog' and add --engine embedded."
            .formatted(name));
  }

  private DiffReport report(Preview preview, SessionOptions options) {
    List<String> keyColumns = lowerCase(key);
    List<TableDiff> tables = preview.compare(options, keyColumns, Set.copyOf(lowerCase(ignored)));
    notes.addAll(preview.notes());
    doubts.addAll(preview.doubts());
    if (tables.isEmpty() && doubts.isEmpty()) {
      doubts.add("No table was written, so nothing was compared.");
    }
    if (!key.isEmpty()) {
      tables.stream()
          .filter(table -> table.rows().differ() && table.rows().key().isEmpty())
          .forEach(
              table ->
                  notes.add(
                      "%s lacks a column of the key %s, so its rows were not paired."
                          .formatted(table.table(), String.join(", ", keyColumns))));
    }
    if (!ignored.isEmpty()) {
      notes.add("These columns were not compared: " + String.join(", ", ignored) + ".");
    }
    return DiffReport.of(tables, notes, doubts, workspace.project().secrets()::mask);
  }

  private static List<String> lowerCase(List<String> names) {
    return names.stream().map(name -> name.strip().toLowerCase(Locale.ROOT)).toList();
  }

  private ParameterException mistake(String message) {
    return new ParameterException(Objects.requireNonNull(spec).commandLine(), message);
  }

  /** Discards a script's results, and keeps its failures for the report. */
  private final class QuietClient implements ScriptClient {
    private final ScriptOptions.Loaded scripts;

    QuietClient(ScriptOptions.Loaded scripts) {
      this.scripts = scripts;
    }

    @Override
    public SqlText source(String name, Position namedAt) {
      return scripts.source(name, namedAt);
    }

    @Override
    public ResultSink results(boolean printHeader) {
      return ResultSink.DISCARD;
    }

    @Override
    public void failed(Throwable failure) {
      doubts.add("The script failed: " + TaskFailure.of(failure).getMessage());
      workspace.trace(failure);
    }
  }
}
