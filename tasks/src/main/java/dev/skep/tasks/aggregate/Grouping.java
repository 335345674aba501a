package dev.skep.tasks.aggregate;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
import dev.skep.task.ColumnName;
import dev.skep.task.Literals;
import dev.skep.task.Queries;
import dev.skep.task.TaskContext;
import dev.skep.tasks.aggregate.AggregateType.Aggregate;
import dev.skep.tasks.aggregate.AggregateType.Pivot;
import dev.skep.tasks.table.PeriodSource;
import dev.skep.yaml.Located;
import dev.skep.yaml.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The query of one {@code aggregate} run. */
final class Grouping {
  private static final Pattern NAMED =
      Pattern.compile("(?is)(.+\\S)\\s+AS\\s+`?([\\p{L}\\w]+)`?\\s*");
  private static final Pattern COUNT = Pattern.compile("(?i)\\s*count\\s*\\(.*", Pattern.DOTALL);

  private final Aggregate aggregate;
  private final TaskContext context;
  private final Queries queries;
  private final PeriodSource source;
  private final List<Object> keys = new ArrayList<>();
  private final List<Object> selected = new ArrayList<>();
  private final List<String> keyNames = new ArrayList<>();

  Grouping(Aggregate aggregate, TaskContext context) {
    this.aggregate = aggregate;
    this.context = context;
    this.queries = new Queries(context.transaction(), aggregate.from().position());
    this.source = PeriodSource.of(aggregate.from(), context);
    aggregate.by().forEach(this::groupBy);
    aggregate
        .measures()
        .forEach((name, measure) -> select(Queries.enclosed(context.sql(measure)), name.name()));
  }

  private void groupBy(Template item) {
    SqlText text = context.sql(item);
    Matcher named = NAMED.matcher(text.text());
    Object key;
    String name;
    if (named.matches()) {
      key = Queries.enclosed(text.slice(0, named.end(1)));
      name = named.group(2);
    } else if (text.text().contains("(")) {
      throw item.error(
          "Give this expression a name with AS. Inside [ ], quote one that holds a comma.");
    } else {
      ColumnName column =
          new ColumnName(new Located<>(text.text().replace("`", ""), item.position()));
      name = column.in(source.table().allColumns(), source.table().name()).name();
      key = Quoting.name(name);
    }
    keys.add(key);
    keyNames.add(name);
    select(key, name);
  }

  private void select(Object value, String name) {
    selected.add(List.of(value, " AS ", Quoting.name(name)));
  }

  SqlText query() {
    return aggregate.pivot().map(this::pivoted).orElseGet(this::grouped);
  }

  private SqlText grouped() {
    return queries.sql(
        "SELECT ",
        Queries.joined(", ", selected),
        "\nFROM ",
        source.table().name().sql(),
        "\nWHERE ",
        source.condition(),
        aggregate
            .where()
            .<Object>map(condition -> List.of(" AND ", Queries.enclosed(context.sql(condition))))
            .orElse(""),
        keys.isEmpty() ? "" : "\nGROUP BY ",
        Queries.joined(", ", keys));
  }

  /**
   * Measures may be any expression, so each value's group is computed first and picked out after.
   */
  private SqlText pivoted(Pivot pivot) {
    Column column = pivot.column().in(source.table().allColumns(), source.table().name());
    keys.add(Quoting.name(column.name()));
    select(Quoting.name(column.name()), "skep_pivot");
    List<String> columns = new ArrayList<>(keyNames.stream().map(Quoting::name).toList());
    aggregate
        .measures()
        .forEach(
            (measure, expression) -> {
              for (String value : pivot.values()) {
                String picked =
                    "max(if(skep_pivot = %s, %s, NULL))"
                        .formatted(Literals.of(value, column.type()), Quoting.name(measure.name()));
                String name =
                    measure.name()
                        + "_"
                        + value.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", "_");
                columns.add(
                    (COUNT.matcher(expression.text()).matches()
                            ? "coalesce(" + picked + ", 0)"
                            : picked)
                        + " AS "
                        + Quoting.name(name));
              }
            });
    return queries.sql(
        "SELECT ",
        String.join(", ", columns),
        "\nFROM (",
        grouped(),
        ") cells",
        keyNames.isEmpty() ? "" : "\nGROUP BY " + Queries.names(keyNames));
  }
}
