package dev.skep.project;

import dev.skep.engine.EngineProvider;
import dev.skep.guard.OutsideInputs;
import dev.skep.guard.TargetLog;
import dev.skep.place.Place;
import dev.skep.place.Targets;
import dev.skep.store.StoreException;
import dev.skep.yaml.DefinitionException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The project under config/skep.yaml, as seen by a run under other settings. Its store is only
 * read. Default settings that were never used protect nothing.
 */
public final class DefaultSettings implements AutoCloseable {
  /** How long the store's answers are cached. */
  private static final Duration MEMORY = Duration.ofMinutes(1);

  private record Survey(boolean reachable, boolean inUse, List<Place> locations, Instant until) {}

  private final Project project;
  private final Set<String> expected = ConcurrentHashMap.newKeySet();
  private final Set<String> expectedFolders = ConcurrentHashMap.newKeySet();
  private final OutsideInputs inputs;
  private final boolean isBase;
  private @Nullable Survey survey;

  /**
   * @param isBase whether they are a trial's {@code base}, which counts as in use from the start
   */
  DefaultSettings(Project project, OutsideInputs inputs, boolean isBase) {
    this.isBase = isBase;
    this.project = project;
    this.inputs = inputs;
  }

  /** The project under the default settings. Secrets may be missing, so open no engine. */
  public Project project() {
    return project;
  }

  /** Whether a task ever succeeded under the default settings, or their store is unreachable. */
  public boolean isInUse() {
    return isBase || survey().inUse();
  }

  /** Notes a place that a task would write under the default settings, even if it never has. */
  public void expect(Place place) {
    expected.add(place.id());
    expectedFolders.addAll(place.folders());
  }

  /** The scripts and source files read under the default settings, if those are in use. */
  public List<OutsideInputs.Read> reads() {
    return isInUse() ? inputs.reads() : List.of();
  }

  boolean claims(Place place) {
    Survey known = survey();
    return expected.contains(place.id())
        || expectedFolders.contains(place.id())
        || place.folders().stream().anyMatch(expected::contains)
        || known.locations().stream().anyMatch(place::overlaps)
        || (known.reachable() && ask(() -> new TargetLog(project.store()).overlaps(place), false));
  }

  private synchronized Survey survey() {
    Instant now = project.clock().instant();
    if (survey == null || survey.until().isBefore(now)) {
      survey = newSurvey(now.plus(MEMORY));
    }
    return survey;
  }

  private Survey newSurvey(Instant until) {
    if (project.storeFile().filter(Files::notExists).isPresent()) {
      return new Survey(false, false, List.of(), Instant.MIN);
    } else if (!hasRow("SELECT 1")) {
      return new Survey(false, true, List.of(), until);
    }
    boolean inUse =
        hasRow("SELECT 1 FROM ledger_attempt WHERE state = 'SUCCEEDED' LIMIT 1")
            || hasRow("SELECT 1 FROM ledger_period WHERE completed_at IS NOT NULL LIMIT 1");
    EngineProvider embedded = EngineProvider.of(Project.EMBEDDED_ENGINE).orElseThrow();
    List<Place> locations =
        ask(() -> embedded.locations(project.store()), List.<String>of()).stream()
            .map(location -> Targets.location(project.folder(), location))
            .toList();
    return new Survey(true, inUse, locations, until);
  }

  private boolean hasRow(String query) {
    return ask(
        () -> !project.store().lookUp(store -> store.list(query, row -> true)).isEmpty(), false);
  }

  /** Gives {@code otherwise} if a query fails, since a store's tables are created on first use. */
  private static <T> T ask(Supplier<T> question, T otherwise) {
    try {
      return question.get();
    } catch (StoreException | DefinitionException unanswered) {
      return otherwise;
    }
  }

  @Override
  public void close() {
    project.close();
  }
}
