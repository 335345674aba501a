package dev.skep.attempt;

import dev.skep.check.Check;
import dev.skep.check.Checks;
import dev.skep.engine.Author;
import dev.skep.engine.Principal;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.period.Period;
import dev.skep.pipeline.Pipeline;
import dev.skep.place.Place;
import dev.skep.placeholder.Secrets;
import dev.skep.plan.Access;
import dev.skep.plan.PeriodScope;
import dev.skep.plan.Plan;
import dev.skep.plan.PlannedTask;
import dev.skep.planner.Planner;
import dev.skep.session.SqlSession;
import dev.skep.task.CheckResult;
import dev.skep.task.Checkpoint;
import dev.skep.task.Footprint;
import dev.skep.task.RowAccount;
import dev.skep.task.SourceFile;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskFailure;
import dev.skep.yaml.ByteSize;
import dev.skep.yaml.DefinitionException;
import dev.skep.yaml.Located;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * The context of one running task, and the steps from its start until just before its commit. By
 * itself it keeps no log and knows no ledger. A recorded attempt and a rehearsal are subclasses.
 */
class Execution extends PeriodScope implements TaskContext, AutoCloseable {
  private final PlannedTask task;
  private final Planner planner;
  private final Supplier<QueryEngine> engine;
  private final @Nullable Path keptFolder;
  private final Author author;
  private final Cancellation cancellation;
  private final AttemptRecorder recorder;
  private final AtomicLong heartbeats = new AtomicLong();
  private final List<LongSupplier> watched = new CopyOnWriteArrayList<>();
  private final List<Runnable> afterChecks = new CopyOnWriteArrayList<>();
  private final List<Runnable> afterFailedCheck = new CopyOnWriteArrayList<>();
  private final List<Runnable> cleanUps = new CopyOnWriteArrayList<>();
  private volatile @Nullable SqlSession session;
  private volatile @Nullable Transaction transaction;

  /** {@code keptFolder} need not exist yet. It is null in a rehearsal. */
  Execution(
      PlannedTask task,
      Planner planner,
      Supplier<QueryEngine> engine,
      @Nullable Path keptFolder,
      Author author,
      Cancellation cancellation,
      AttemptRecorder recorder) {
    super(task.scope());
    this.task = task;
    this.planner = planner;
    this.engine = engine;
    this.keptFolder = keptFolder;
    this.author = author;
    this.cancellation = cancellation;
    this.recorder = recorder;
  }

  /** For a task that belongs to no run, and cannot be cancelled. */
  Execution(
      PlannedTask task,
      Planner planner,
      Supplier<QueryEngine> engine,
      @Nullable Path keptFolder,
      Secrets secrets) {
    this(
        task,
        planner,
        engine,
        keptFolder,
        new Author(Optional.empty(), Optional.of(task.scope().period().dt())),
        new Cancellation(),
        new AttemptRecorder(secrets));
  }

  /** Called before each piece of HiveQL runs. */
  void starting(SqlText statement) {}

  boolean isComplete(Pipeline pipeline, Period period) {
    return true;
  }

  /** Whether a user has said that the period will never have data. */
  boolean isSkippedPeriod(String pipeline, Period period) {
    return false;
  }

  /** Runs the task and its checks. */
  void stage() {
    runTask();
    runChecks();
  }

  void runTask() {
    throwIfCancelled();
    for (Place place : footprint().replacedOutside()) {
      refuse(task.definition().position(), place.name(), planner.guard().objection(place));
    }
    task.definition().task().run(this);
    throwIfCancelled();
  }

  void runChecks() {
    List<Check> checks = task.options().checks();
    if (!checks.isEmpty()) {
      recorder.resultStaged(transaction().activity());
      try {
        Checks.run(checks, this);
      } catch (TaskFailure failure) {
        if (failure.kind() == TaskFailure.Kind.DATA) {
          runAll(afterFailedCheck, "keep what the task staged");
        }
        throw failure;
      }
      throwIfCancelled();
    }
  }

  boolean publishesOutside() {
    return !afterChecks.isEmpty();
  }

  void publishOutside() {
    footprint().replacedOutside().forEach(planner.guard()::record);
    afterChecks.forEach(Runnable::run);
  }

  Optional<Transaction> begun() {
    return Optional.ofNullable(transaction);
  }

  /** Changes whenever anything advances. */
  long work() {
    return heartbeats.get() + watched.stream().mapToLong(LongSupplier::getAsLong).sum();
  }

  OptionalDouble fraction() {
    SqlSession open = session;
    return open == null ? OptionalDouble.empty() : open.progress().fraction();
  }

  private SessionOptions sessionOptions() {
    Map<String, String> settings = hiveSettings();
    settings.putIfAbsent(
        "mapreduce.task.timeout", Long.toString(task.options().stallTimeout().toMillis()));
    return new SessionOptions(
        Principal.local(author),
        zone(),
        settings,
        settingPlaces(),
        hiveVariables(),
        memoryLimit(),
        this::warn);
  }

  @Override
  public synchronized Transaction transaction() {
    if (transaction == null) {
      SqlSession opened = new SqlSession(engine.get(), sessionOptions());
      onEnd(opened::close);
      Transaction begun = opened.begin();
      onEnd(begun::close);
      if (task.options().checks().stream()
          .anyMatch(check -> check.severity() != Check.Severity.WARN)) {
        begun.expectChecks();
      }
      onEnd(watch(() -> opened.progress().work())::close);
      onEnd(onCancel(opened::cancel)::close);
      session = opened;
      transaction = new LoggedTransaction(begun, this::announce);
    }
    return transaction;
  }

  private void announce(SqlText statement) {
    throwIfCancelled();
    heartbeat();
    recorder.ran(statement.text());
    starting(statement);
  }

  @Override
  public Set<TableName> viewSources(TableName view) {
    return engine.get().viewSources(view);
  }

  @Override
  public <T> T peek(Function<Transaction, T> question) {
    return SqlSession.once(engine.get(), sessionOptions(), question);
  }

  @Override
  public Supplier<List<Period>> incompletePeriods(Located<String> pipeline) {
    Pipeline other;
    try {
      other = planner.folder().load(pipeline.value());
    } catch (DefinitionException e) {
      throw pipeline.error(String.valueOf(e.getMessage()));
    }
    if (other.name().equals(pipeline())) {
      throw pipeline.error("A pipeline cannot wait for itself. Use 'after' to order its tasks.");
    }
    List<Period> parts = period().parts(other.partitioning());
    // Periods that its schedule leaves out, such as weekends, will never come.
    List<Period> scheduled =
        parts.stream()
            .filter(part -> other.schedule().flatMap(s -> s.of(part)).isPresent())
            .toList();
    List<Period> awaited = scheduled.isEmpty() ? parts : scheduled;
    return () -> awaited.stream().filter(part -> !isComplete(other, part)).toList();
  }

  @Override
  public boolean isSkipped(TableName table, PartitionSpec partition) {
    List<Pipeline> writers =
        planner.producers().of(table).stream()
            .filter(plan -> plan.writes(table, Access.Kind::addsRows))
            .map(Plan::pipeline)
            .toList();
    return !writers.isEmpty() && writers.stream().allMatch(writer -> hasSkipped(writer, partition));
  }

  private boolean hasSkipped(Pipeline writer, PartitionSpec partition) {
    return Optional.ofNullable(partition.values().get(writer.partitioning().column()))
        .flatMap(writer.partitioning()::ofValue)
        .filter(period -> isSkippedPeriod(writer.name(), period))
        .isPresent();
  }

  @Override
  public boolean runsAgain(Author writer) {
    return false;
  }

  @Override
  public Optional<Checkpoint> checkpoint() {
    return Optional.empty();
  }

  @Override
  public void saveCheckpoint(Checkpoint checkpoint) {}

  @Override
  public void waitingFor(String what) {}

  @Override
  public String task() {
    return task.name();
  }

  @Override
  public long runId() {
    return author.run().map(Long::parseLong).orElse(0L);
  }

  @Override
  public Footprint footprint() {
    return task.footprint();
  }

  @Override
  public <T> Optional<T> obtain(Supplier<T> step) {
    return Optional.of(step.get());
  }

  @Override
  public boolean forced() {
    return false;
  }

  @Override
  public OptionalLong memoryLimit() {
    return task.memory().stream().mapToLong(ByteSize::bytes).findFirst();
  }

  @Override
  public Path keptFolder() {
    Path folder = Objects.requireNonNull(keptFolder, "A rehearsal keeps no files");
    return Uncheck.get(() -> Files.createDirectories(folder));
  }

  @Override
  public void log(String text) {}

  @Override
  public void warn(String text) {}

  @Override
  public void account(RowAccount account) {
    recorder.account(account);
    log("Rows: " + account);
  }

  @Override
  public void filesRead(String pattern, List<SourceFile> files) {
    recorder.filesRead(pattern, files);
  }

  @Override
  public void requireWritable(Path file, Position position) {
    refuse(position, file.toString(), planner.guard().objectionToFiles(file.toString()));
  }

  private static void refuse(Position position, String target, Optional<String> objection) {
    if (objection.isPresent()) {
      throw new DefinitionException(
          position, "Cannot write " + target + ": it " + objection.get() + ".");
    }
  }

  @Override
  public void exported(long rows, long bytes, int files) {
    recorder.exported(rows, bytes, files);
  }

  @Override
  public void peakMemory(long bytes) {
    recorder.peakMemory(bytes);
  }

  @Override
  public void checked(CheckResult result) {
    recorder.checked(result);
    String outcome = result.outcome().name().toLowerCase(Locale.ROOT);
    log("Check %s %s: %s".formatted(result.check(), outcome, result.detail()));
  }

  @Override
  public void heartbeat() {
    heartbeats.incrementAndGet();
  }

  @Override
  public Registration watch(LongSupplier work) {
    watched.add(work);
    return () -> watched.remove(work);
  }

  @Override
  public Registration onCancel(Runnable stop) {
    return cancellation.register(stop);
  }

  @Override
  public void throwIfCancelled() {
    cancellation.throwIfCancelled();
  }

  @Override
  public void sleep(Duration time) {
    cancellation.sleep(time);
  }

  @Override
  public void afterChecks(Runnable publish) {
    afterChecks.add(publish);
  }

  @Override
  public void onFailedCheck(Runnable keepEvidence) {
    afterFailedCheck.add(keepEvidence);
  }

  @Override
  public void onEnd(Runnable cleanUp) {
    cleanUps.add(0, cleanUp);
  }

  @Override
  public void close() {
    session = null;
    runAll(cleanUps, "tidy up");
  }

  /** The outcome is settled by now, so a step that fails is only a warning. */
  private void runAll(List<Runnable> steps, String purpose) {
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (RuntimeException e) {
        warn("Could not " + purpose + ": " + TaskFailure.of(e).getMessage());
      }
    }
  }
}
