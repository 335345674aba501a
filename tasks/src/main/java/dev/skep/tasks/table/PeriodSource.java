package dev.skep.tasks.table;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import dev.skep.period.Grain;
import dev.skep.period.Partitioning;
import dev.skep.period.Period;
import dev.skep.task.Partitions;
import dev.skep.task.Scope;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskFailure;
import dev.skep.yaml.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code from: TABLE} reads: every partition inside the run's period, in the table's own
 * format and grain.
 *
 * @param parts those partitions
 * @param periodColumn the partition column that names the period, unless the table is read whole
 */
public record PeriodSource(
    TableSchema table, List<PartitionSpec> parts, Optional<String> periodColumn) {
  private static final Map<Grain, List<String>> USUAL_FORMATS =
      Map.of(
          Grain.HOUR, List.of("yyyy-MM-dd-HH", "yyyyMMddHH", "yyyy-MM-dd HH", "yyyy-MM-dd'T'HH"),
          Grain.DAY, List.of("yyyy-MM-dd", "yyyyMMdd", "yyyy/MM/dd"),
          Grain.MONTH, List.of("yyyy-MM", "yyyyMM"));

  /** Fails if the table or one of the period's partitions is missing. */
  public static PeriodSource of(Template from, TaskContext context) {
    TableName name = context.table(from);
    TableSchema table =
        context
            .transaction()
            .table(name)
            .orElseThrow(
                () ->
                    from.error(
                        "The table "
                            + name
                            + " does not exist. Check its name, or first run the task that writes it."));
    Optional<Partitioning> partitioning = partitioningOf(table, context);
    if (partitioning.isEmpty()) {
      return new PeriodSource(table, List.of(), Optional.empty());
    }
    List<PartitionSpec> wanted = specs(partitioning.get(), context);
    List<PartitionSpec> missing =
        wanted.stream()
            .filter(spec -> !context.rehearsing() && !has(table, spec, context))
            .toList();
    if (!missing.isEmpty()) {
      throw TaskFailure.platform(
          "%s: The partition %s of %s is missing%s. First run or backfill the task that writes it."
              .formatted(
                  from.position(),
                  missing.get(0),
                  name,
                  missing.size() > 1 ? ", and " + (missing.size() - 1) + " more" : ""),
          null);
    }
    return new PeriodSource(table, wanted, partitioning.map(Partitioning::column));
  }

  private static List<PartitionSpec> specs(Partitioning partitioning, Scope scope) {
    return scope.period().parts(partitioning).stream().map(Period::spec).toList();
  }

  private static boolean has(TableSchema table, PartitionSpec spec, TaskContext context) {
    return !context.transaction().partitions(table.name(), spec).isEmpty();
  }

  /** As its pipeline declares it or, for a table from elsewhere, as its partitions show it. */
  private static Optional<Partitioning> partitioningOf(TableSchema table, TaskContext context) {
    List<String> columns = table.partitionColumns().stream().map(Column::name).toList();
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    Partitioning own = context.period().partitioning();
    Optional<Partitioning> declared =
        context.partitioningOf(table.name()).filter(known -> columns.contains(known.column()));
    if (declared.isPresent()) {
      return declared;
    }
    boolean sharesColumn = columns.contains(own.column());
    if (sharesColumn && has(table, context.period().spec(), context)) {
      return Optional.of(own);
    }
    String column = sharesColumn ? own.column() : columns.get(0);
    List<Partitioning> usual = new ArrayList<>();
    for (Grain grain : Grain.values()) {
      USUAL_FORMATS
          .getOrDefault(grain, List.of())
          .forEach(format -> usual.add(new Partitioning(grain, format, column, own.zone())));
    }
    return context.transaction().partitions(table.name(), PartitionSpec.NONE).stream()
        .map(partition -> partition.spec().values().getOrDefault(column, ""))
        .flatMap(
            value ->
                usual.stream()
                    .filter(
                        candidate ->
                            candidate.ofValue(value).filter(PeriodSource::isPlausible).isPresent()))
        .findFirst()
        .or(() -> sharesColumn ? Optional.of(own) : Optional.empty());
  }

  /** A six-digit shop number is no month. */
  private static boolean isPlausible(Period period) {
    return period.start().getYear() >= 1970 && period.start().getYear() < 2100;
  }

  /** Its columns but the period's, which the run's own takes the place of. */
  public List<Column> columns() {
    return table.allColumns().stream()
        .filter(column -> !periodColumn.equals(Optional.of(column.name())))
        .toList();
  }

  /** Picks the period's rows. */
  public String condition() {
    return periodColumn.isEmpty() ? "true" : Partitions.condition(table, parts);
  }

  /** A query for the period's rows, with every column. */
  public String rows() {
    return select("*");
  }

  public String select(String list) {
    return "SELECT "
        + list
        + " FROM "
        + table.name().sql()
        + (periodColumn.isEmpty() ? "" : " WHERE " + condition());
  }
}
