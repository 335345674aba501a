package dev.skep.cluster.statement;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.metastore.StoredTable.Field;
import dev.skep.cluster.publish.StagedTable;
import dev.skep.cluster.publish.TransactionTables;
import dev.skep.cluster.rewrite.Rewrite;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.cluster.session.ScratchTables;
import dev.skep.engine.PartitionVersion;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.Syntax;
import dev.skep.hiveql.tree.AlterTable;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.PartitionValue;
import dev.skep.hiveql.tree.QualifiedName;
import dev.skep.hiveql.tree.QueryBody;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Redirects INSERTs to scratch tables, and defers ADD and DROP PARTITION, until the commit. */
record InsertStager(
    ClusterSession session, Metastore metastore, TransactionTables tables, ScratchTables scratch) {

  private Optional<StoredTable> stored(QualifiedName written) {
    TableName name = written.resolve(session.database());
    return session.temporary().containsKey(name)
        ? Optional.empty()
        : metastore.table(name).filter(table -> !table.view());
  }

  /** A scratch table has no DEFAULT values to give the columns that a statement leaves out. */
  boolean canStage(Insert insert) {
    return insert.branches().stream()
        .noneMatch(
            branch ->
                branch.target() instanceof Insert.TableTarget target
                    && (!target.columns().isEmpty()
                        || branch.query().body() instanceof QueryBody.Values)
                    && stored(target.table()).filter(StoredTable::hasDefaults).isPresent());
  }

  /** Redirects each target. Returns what to do once the statement has run. */
  List<Runnable> redirect(Insert insert, Rewrite rewrite) {
    List<Runnable> afterwards = new ArrayList<>();
    for (Insert.Branch branch : insert.branches()) {
      if (branch.target() instanceof Insert.TableTarget target) {
        stored(target.table()).ifPresent(table -> afterwards.add(redirect(target, table, rewrite)));
      }
    }
    return afterwards;
  }

  /**
   * The columns that an INSERT's rows fill, with the types that they have where the rows go first.
   */
  List<Field> columnsFilled(Insert.TableTarget target, StoredTable table, boolean staged) {
    List<Field> dynamic = dynamicColumns(target, table);
    return staged && stored(target.table()).isPresent() && !session.settings().wrapsOnOverflow()
        ? new ValueChecks(table, dynamic).scratchColumns()
        : Stream.concat(table.data().stream(), dynamic.stream()).toList();
  }

  private static List<Field> dynamicColumns(Insert.TableTarget target, StoredTable table) {
    return table.partitionColumns().stream()
        .filter(
            column ->
                target.partition().stream()
                    .noneMatch(part -> part.column().equals(column.name()) && part.value() != null))
        .toList();
  }

  private Runnable redirect(Insert.TableTarget target, StoredTable table, Rewrite rewrite) {
    PartitionSpec fixed = named(target.partition(), table, rewrite);
    List<Field> dynamic = dynamicColumns(target, table);
    if (!table
        .partitionColumns()
        .subList(fixed.values().size(), table.partitionColumns().size())
        .equals(dynamic)) {
      throw new HiveQlException(
          Code.INVALID,
          rewrite.positionOf(target),
          "A partition column with a value cannot follow one without. Select the value as a column instead.");
    }
    Optional<ValueChecks> checks =
        session.settings().wrapsOnOverflow()
            ? Optional.empty()
            : Optional.of(new ValueChecks(table, dynamic));
    List<Field> columns = columnsFilled(target, table, true);
    boolean skipped = target.ifNotExists() && dynamic.isEmpty() && exists(table, fixed);
    TableName name = scratch.create(StoredTable.definitions(columns));
    Syntax syntax = rewrite.find(target, "TableTarget");
    String listed = syntax.first("IdentifierList").map(rewrite::written).orElse("");
    rewrite.replace(
        syntax,
        "INSERT " + (target.overwrite() ? "OVERWRITE" : "INTO") + " TABLE " + name.sql() + listed);
    if (skipped) {
      return () -> {};
    }
    tables.watch(table);
    return () -> {
      checks.ifPresent(values -> values.require(name, session.connection()));
      Map<PartitionSpec, Long> partitions =
          new TreeMap<>(Comparator.comparing(PartitionSpec::path));
      metastore
          .count(name.sql(), dynamic)
          .forEach((spec, rows) -> partitions.put(whole(table, fixed, spec), rows));
      requireFewEnough(dynamic.isEmpty() ? 0 : partitions.size());
      StagedTable writes = stage(table);
      writes.write(new StagedTable.Batch(name, dynamic, partitions), target.overwrite());
      tables.countStored(writes);
    };
  }

  /** The scratch table has no partitions, so the cluster would not apply the user's limit to it. */
  private void requireFewEnough(int dynamicPartitions) {
    String setting = "hive.exec.max.dynamic.partitions";
    Optional<Long> limit =
        session
            .settings()
            .get(setting)
            .filter(text -> text.matches("\\d{1,18}"))
            .map(Long::valueOf);
    if (limit.isPresent() && dynamicPartitions > limit.get()) {
      throw new HiveQlException(
          Code.INVALID,
          session.connection().position(),
          "The INSERT writes %d partitions, but %s is %d."
              .formatted(dynamicPartitions, setting, limit.get()));
    }
  }

  private StagedTable stage(StoredTable table) {
    return tables.stage(table, session.settings().snapshot());
  }

  private boolean exists(StoredTable table, PartitionSpec spec) {
    return tables.partitions(table).stream().anyMatch(partition -> partition.spec().equals(spec));
  }

  private static PartitionSpec whole(StoredTable table, PartitionSpec fixed, PartitionSpec rest) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Field partitionColumn : table.partitionColumns()) {
      PartitionSpec source = fixed.values().containsKey(partitionColumn.name()) ? fixed : rest;
      values.put(partitionColumn.name(), StoredTable.valueOf(partitionColumn, source));
    }
    return new PartitionSpec(values);
  }

  /** The values that a PARTITION clause gives, spelled as the metastore spells them. */
  PartitionSpec named(List<PartitionValue> clause, StoredTable table, Rewrite rewrite) {
    Map<String, String> values = new LinkedHashMap<>();
    for (PartitionValue part : clause) {
      Position position = rewrite.positionOf(part);
      Field partitionColumn =
          table.partitionColumns().stream()
              .filter(field -> field.name().equals(part.column()))
              .findFirst()
              .orElseThrow(
                  () ->
                      new HiveQlException(
                          Code.NOT_FOUND,
                          position,
                          part.column() + " is no partition column of " + table.name() + "."));
      if (part.value() != null) {
        values.put(partitionColumn.name(), spelled(partitionColumn, part.value(), position));
      }
    }
    return new PartitionSpec(values);
  }

  private String spelled(Field partitionColumn, String value, Position position) {
    if (partitionColumn.type() == HiveType.Primitive.STRING && !value.isEmpty()) {
      return value;
    }
    String query =
        "SELECT %s FROM (SELECT %s AS %s) given"
            .formatted(
                partitionColumn.key(), partitionColumn.constant(value), partitionColumn.sql());
    String spelled = String.valueOf(session.connection().rows(query).get(0).get(0));
    if (spelled.equals(PartitionSpec.DEFAULT_VALUE) && !spelled.equals(value)) {
      throw new HiveQlException(
          Code.TYPE_MISMATCH,
          position,
          "'%s' is no value for the %s partition column %s."
              .formatted(value, partitionColumn.typeName(), partitionColumn.name()));
    }
    return spelled;
  }

  /** Stages an ADD or DROP of plainly named partitions. False for any other alteration. */
  boolean alter(AlterTable alter, Rewrite rewrite) {
    Optional<StoredTable> found =
        stored(alter.name()).filter(table -> !table.partitionColumns().isEmpty());
    if (found.isEmpty()) {
      return false;
    } else if (alter.change() instanceof AlterTable.AddPartitions added) {
      return add(added, found.get(), rewrite);
    }
    return alter.change() instanceof AlterTable.DropPartitions dropped
        && drop(dropped, found.get(), rewrite);
  }

  private boolean add(AlterTable.AddPartitions added, StoredTable table, Rewrite rewrite) {
    List<PartitionSpec> specs = new ArrayList<>();
    for (AlterTable.NewPartition partition : added.partitions()) {
      PartitionSpec spec = named(partition.values(), table, rewrite);
      if (partition.location() != null || spec.values().size() < table.partitionColumns().size()) {
        return false;
      } else if (!exists(table, spec)) {
        specs.add(whole(table, spec, spec));
      } else if (!added.ifNotExists()) {
        return false;
      }
    }
    specs.forEach(spec -> stage(table).add(spec));
    return true;
  }

  private boolean drop(AlterTable.DropPartitions dropped, StoredTable table, Rewrite rewrite) {
    List<List<Predicate<PartitionSpec>>> alternatives = new ArrayList<>();
    for (List<AlterTable.PartitionCondition> conditions : dropped.partitions()) {
      List<Predicate<PartitionSpec>> tests =
          conditions.stream().flatMap(each -> test(each, table, rewrite).stream()).toList();
      if (tests.size() < conditions.size()) {
        return false;
      }
      alternatives.add(tests);
    }
    if (!dropped.ifExists()
        && !session.settings().isOn("hive.exec.drop.ignorenonexistent", true)
        && !alternatives.stream()
            .allMatch(
                all ->
                    tables.partitions(table).stream()
                        .anyMatch(
                            partition ->
                                all.stream().allMatch(test -> test.test(partition.spec()))))) {
      throw new HiveQlException(
          Code.NOT_FOUND,
          session.connection().position(),
          table.name() + " has no such partition. Write IF EXISTS to allow that.");
    }
    tables.partitions(table).stream()
        .map(PartitionVersion::spec)
        .filter(
            spec ->
                alternatives.stream()
                    .anyMatch(all -> all.stream().allMatch(test -> test.test(spec))))
        .forEach(spec -> stage(table).drop(spec));
    return true;
  }

  /** The test for a partition. Empty if only the cluster can compare values of that type. */
  private Optional<Predicate<PartitionSpec>> test(
      AlterTable.PartitionCondition condition, StoredTable table, Rewrite rewrite) {
    String operator = condition.operator();
    if (operator.equals("=")) {
      PartitionValue value =
          new PartitionValue(condition.position(), condition.column(), condition.value());
      PartitionSpec partial = named(List.of(value), table, rewrite);
      return Optional.of(spec -> spec.matches(partial));
    }
    return table.partitionColumns().stream()
        .filter(column -> column.name().equals(condition.column()) && operator.matches("[<>]=?|<>"))
        .filter(column -> !operator.equals("<>") || !hasDefaultPartition(table, column))
        .findFirst()
        .flatMap(
            column ->
                orderOf(column, condition.value())
                    .map(
                        order ->
                            spec -> {
                              String value = StoredTable.valueOf(column, spec);
                              return !value.equals(PartitionSpec.DEFAULT_VALUE)
                                  && operator.contains(
                                      order.applyAsInt(value) < 0
                                          ? "<"
                                          : order.applyAsInt(value) > 0 ? ">" : "=");
                            }));
  }

  private boolean hasDefaultPartition(StoredTable table, Field column) {
    return tables.partitions(table).stream()
        .anyMatch(
            partition ->
                StoredTable.valueOf(column, partition.spec()).equals(PartitionSpec.DEFAULT_VALUE));
  }

  /** How a partition's value compares with a bound. */
  private static Optional<ToIntFunction<String>> orderOf(Field column, String bound) {
    if (column.type().isIntegral() && bound.matches("-?\\d+")) {
      return Optional.of(value -> new BigInteger(value).compareTo(new BigInteger(bound)));
    }
    boolean asText =
        column.typeName().equals("string")
            || (column.typeName().equals("date") && bound.matches("\\d{4}-\\d\\d-\\d\\d"));
    return asText ? Optional.of(value -> value.compareTo(bound)) : Optional.empty();
  }
}
