package dev.skep.cluster.publish;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.metastore.StoredTable.Field;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.cluster.session.SessionConnection;
import dev.skep.cluster.session.SessionSettings;
import dev.skep.cluster.sparksql.TextValues;
import dev.skep.cluster.translation.TextTables;
import dev.skep.engine.EngineException;
import dev.skep.engine.PartitionChange;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/** Copies a transaction's staged writes into their tables, one statement at a time. */
public record StagedWritePublisher(
    ClusterSession session, Metastore metastore, TransactionTables tables, PartitionLog log) {
  /** Some of the writes may have been published, and some not. */
  public static final class Interrupted extends RuntimeException {
    Interrupted(String message, Throwable cause) {
      super(message, cause);
    }
  }

  private record Step(TableName table, Map<String, String> settings, String statement) {}

  /** Throws {@link Interrupted} once it has begun; any other failure has published nothing. */
  public void publish() {
    if (!tables.hasUnpublished()) {
      return;
    }
    List<Step> steps = steps();
    List<PartitionChange> changes = tables.changes();

    SessionConnection connection = session.connection();
    try (PublishLocks claims =
        new PublishLocks(claims(), log, connection, session.cluster().context().clock())) {
      for (int i = 0; i < steps.size(); i++) {
        run(steps.get(i), steps.subList(0, i));
      }
      claims.markPublished();
    }
    tables.renamedPartitions().forEach(log::touch);
    tables.staged().forEach(writes -> log.forget(writes.table().name()));
    tables.markPublished(changes);
  }

  private void run(Step step, List<Step> done) {
    try {
      session
          .settings()
          .with(
              step.settings(),
              session.connection(),
              () -> session.connection().run(step.statement()));
    } catch (EngineException | HiveQlException e) {
      if (e instanceof HiveQlException && done.isEmpty()) {
        throw e;
      }
      if (isLeftUnfilled(step, done)) {
        // A retry must not find the new table, and take it for complete.
        session.connection().runLater(List.of("DROP TABLE IF EXISTS " + step.table().sql()));
      }
      List<TableName> before = done.stream().map(Step::table).distinct().toList();
      throw new Interrupted(
          "%s The outcome of publishing %s is unknown%s."
              .formatted(
                  e.getMessage(),
                  step.table(),
                  before.isEmpty() ? "" : ", after " + before + " had been published"),
          e);
    }
  }

  /** Whether the steps that are done have made the table of a CREATE TABLE AS. */
  private boolean isLeftUnfilled(Step failed, List<Step> done) {
    TableName table = failed.table();
    StagedDefinition definition = tables.definitions().get(table);
    return definition != null
        && tables.renames().steps().stream()
            .noneMatch(step -> step.statement().equals(failed.statement()))
        && definition.creation().filter(StagedDefinition.Creation::ofQuery).isPresent()
        && done.stream().filter(step -> step.table().equals(table)).count()
            > definition.drop().size();
  }

  private List<PublishLocks.Claim> claims() {
    List<PublishLocks.Claim> claims = new ArrayList<>();
    for (StagedTable writes : tables.staged()) {
      TableName table = writes.table().name();
      Map<PartitionSpec, Long> stored = tables.countStored(writes);
      Set<PartitionSpec> read = tables.partitionsRead(table);
      writes
          .changes()
          .forEach(
              (spec, change) -> {
                long before = stored.getOrDefault(spec, 0L);
                long after = (change.replaces() ? 0 : before) + change.rows();
                claims.add(
                    new PublishLocks.Claim(
                        table, spec, before, after, change.replaces(), read.contains(spec)));
              });
    }
    return claims;
  }

  /** Tables are dropped last, so that a failure halfway loses no rows that were being moved. */
  private List<Step> steps() {
    Map<TableName, StagedDefinition> definitions = tables.definitions();
    List<Step> steps = new ArrayList<>();
    List<Step> remade = new ArrayList<>();
    List<Step> dropped = new ArrayList<>();
    definitions.forEach(
        (name, definition) ->
            (definition.drop().isEmpty()
                    ? steps
                    : definition.creation().isPresent() ? remade : dropped)
                .addAll(steps(name, definition)));
    steps.addAll(
        copies(
            tables.staged().stream()
                .filter(writes -> !definitions.containsKey(writes.table().name()))
                .toList()));
    steps.addAll(remade);
    steps.addAll(dropped);
    tables
        .renames()
        .steps()
        .forEach(step -> steps.add(new Step(step.table(), Map.of(), step.statement())));
    return steps;
  }

  private List<Step> steps(TableName name, StagedDefinition definition) {
    List<StagedTable> writes =
        tables.staged().stream().filter(each -> each.table().name().equals(name)).toList();
    Optional<String> filled =
        definition
            .creation()
            .filter(creation -> writes.stream().allMatch(each -> each.isCopyOf(creation.model())))
            .flatMap(StagedDefinition.Creation::filled);
    List<String> statements = new ArrayList<>(definition.drop());
    definition.creation().ifPresent(creation -> statements.add(filled.orElse(creation.empty())));
    List<Step> steps = new ArrayList<>();
    statements.forEach(statement -> steps.add(new Step(name, definition.settings(), statement)));
    if (filled.isEmpty()) {
      steps.addAll(copies(writes));
    }
    return steps;
  }

  /**
   * Deletions come last here too. A table comes after its rejects, so that whoever sees its new
   * rows can see those too.
   */
  private List<Step> copies(List<StagedTable> written) {
    List<StagedTable> ordered =
        written.stream()
            .sorted(Comparator.comparing(w -> !w.table().name().table().endsWith("_rejects")))
            .toList();
    List<Step> steps = new ArrayList<>();
    for (Function<StagedTable, List<String>> phase :
        List.<Function<StagedTable, List<String>>>of(
            this::appends, this::overwrites, this::drops)) {
      for (StagedTable writes : ordered) {
        phase
            .apply(writes)
            .forEach(
                statement ->
                    steps.add(new Step(writes.table().name(), writes.settings(), statement)));
      }
    }
    return steps;
  }

  private List<String> appends(StagedTable writes) {
    return copy(writes, "INTO", writes.partitions(c -> c.rows() > 0 && !c.replaces()));
  }

  private List<String> overwrites(StagedTable writes) {
    StoredTable table = writes.table();
    List<String> statements =
        new ArrayList<>(
            copy(writes, "OVERWRITE", writes.partitions(c -> c.rows() > 0 && c.replaces())));
    for (PartitionSpec spec : writes.partitions(c -> c.rows() == 0 && !c.drops())) {
      if (!metastore.partitions(table).contains(spec)) {
        statements.add(
            "ALTER TABLE " + table.name().sql() + " ADD IF NOT EXISTS" + StoredTable.clause(spec));
      }
    }
    Map<PartitionSpec, Long> stored = tables.countStored(writes);
    // Dropping a partition of an external table leaves its files, so it is emptied first if they
    // must go.
    for (PartitionSpec spec :
        writes.partitions(
            c ->
                c.rows() == 0
                    && c.replaces()
                    && (!c.drops() || c.rolledBack() || table.isPurged()))) {
      if (stored.getOrDefault(spec, 0L) > 0) {
        TableName empty = session.sessionTables().create(StoredTable.definitions(table.data()));
        statements.add(
            "INSERT OVERWRITE TABLE %s%s SELECT * FROM %s"
                .formatted(table.name().sql(), StoredTable.clause(spec), empty.sql()));
      }
    }
    return statements;
  }

  private List<String> drops(StagedTable writes) {
    return writes.partitions(StagedTable.Change::drops).stream()
        .filter(metastore.partitions(writes.table())::contains)
        .map(
            spec ->
                "ALTER TABLE %s DROP IF EXISTS%s"
                    .formatted(writes.table().name().sql(), StoredTable.clause(spec)))
        .toList();
  }

  private List<String> copy(StagedTable writes, String mode, List<PartitionSpec> specs) {
    if (specs.isEmpty()) {
      return List.of();
    }
    StoredTable table = writes.table();
    StringJoiner clause = new StringJoiner(", ", " PARTITION (", ")").setEmptyValue("");
    List<Field> dynamic = new ArrayList<>();
    for (Field partitionColumn : table.partitionColumns()) {
      String value = StoredTable.valueOf(partitionColumn, specs.get(0));
      if (dynamic.isEmpty()
          && !session.flavor().clearsNamedPartitionFirst()
          && !value.equals(PartitionSpec.DEFAULT_VALUE)
          && specs.stream()
              .allMatch(spec -> StoredTable.valueOf(partitionColumn, spec).equals(value))) {
        clause.add(partitionColumn.sql() + "=" + Quoting.string(value));
      } else {
        clause.add(partitionColumn.sql());
        dynamic.add(partitionColumn);
      }
    }
    return List.of(
        "INSERT %s TABLE %s%s SELECT %s FROM (%s) staged"
            .formatted(
                mode,
                table.name().sql(),
                clause,
                columns(writes, dynamic),
                String.join(" UNION ALL ", writes.queries(specs, dynamic))));
  }

  private String columns(StagedTable writes, List<Field> dynamic) {
    StoredTable table = writes.table();
    boolean translated =
        session.flavor().needsTranslation() && !SessionSettings.isSparkDialect(writes.settings());
    return TextTables.serdeOf(table)
        .filter(serde -> translated)
        .map(
            serde ->
                StoredTable.list(
                    Stream.concat(table.data().stream(), dynamic.stream()).toList(),
                    field -> TextValues.asInHive(field.sql(), field.type(), serde)))
        .orElse("*");
  }
}
