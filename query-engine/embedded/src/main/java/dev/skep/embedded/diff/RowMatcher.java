package dev.skep.embedded.diff;

import dev.skep.embedded.duckdb.Executor;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.preview.TableDiff;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares two bags of rows in DuckDB, which spills what does not fit in memory. One pass cancels
 * the rows that are exactly equal, by their values and not by a hash. Only the rest are sorted and
 * paired: first those whose doubles differ by rounding, then those with the same key.
 */
final class RowMatcher {
  private static final int SAMPLES = 5;
  private static final String STORED = "side < 0";
  private static final String COMPUTED = "side > 0";

  private final Executor executor;
  private final ValueSql values;
  private final List<Column> columns;
  private final List<String> key;
  private final Deque<String> tables = new ArrayDeque<>();

  /** The columns have canonical types, and are named in the rows as {@link #alias} says. */
  RowMatcher(Executor executor, ValueSql values, List<Column> columns, List<String> key) {
    this.executor = executor;
    this.values = values;
    this.columns = columns;
    this.key = key;
  }

  static String alias(int column) {
    return "v" + column;
  }

  /** Each argument is a query that gives {@code side}, -1 or 1, and then the columns. */
  TableDiff.Rows compare(String stored, String computed) {
    try {
      return match(stored, computed);
    } finally {
      tables.forEach(table -> executor.execute("DROP TABLE IF EXISTS " + table));
    }
  }

  private TableDiff.Rows match(String stored, String computed) {
    long storedRows = number("SELECT count(*) FROM (" + stored + ")");
    String all = each(", ", (name, type) -> name);
    String rest =
        table(
            """
        SELECT row_number() OVER () AS id, * FROM (
          SELECT sign(surplus) AS side, unnest(range(abs(surplus))) AS repeat, %1$s FROM (
            SELECT CAST(sum(side) AS BIGINT) AS surplus, %1$s FROM (%2$s UNION ALL %3$s)
            GROUP BY %1$s HAVING sum(side) <> 0))"""
                .formatted(all, stored, computed));
    long inexact = count(rest, STORED);
    if (inexact > 0 && columns.stream().anyMatch(column -> ValueSql.holdsFloats(column.type()))) {
      // Rounding pairs most rows, even beside rows that differ. It parts those at a boundary.
      rest = withoutAlike(rest, "TRY_CAST(%s AS FLOAT)");
      rest = withoutAlike(rest, "(%s IS NULL)");
    }
    long leftStored = count(rest, STORED);
    long leftComputed = count(rest, COMPUTED);
    Map<String, Long> changedColumns = new LinkedHashMap<>();
    List<TableDiff.Sample> samples = new ArrayList<>();
    long changed = 0;
    if (!key.isEmpty() && leftStored > 0 && leftComputed > 0) {
      List<String> names = columns.stream().map(Column::name).toList();
      String pairs =
          table(pairs(rest, key.stream().map(name -> alias(names.indexOf(name))).toList(), "true"));
      changed = count(pairs, "true");
      String both =
          "%1$s p JOIN %2$s a ON a.id = p.stored JOIN %2$s b ON b.id = p.computed"
              .formatted(pairs, rest);
      changedColumns = changedColumns(both);
      samples.addAll(samples(both, true, true));
      rest = without(rest, pairs);
    }
    samples.addAll(samples("(FROM %s WHERE %s) a".formatted(rest, STORED), true, false));
    samples.addAll(samples("(FROM %s WHERE %s) a".formatted(rest, COMPUTED), false, true));
    long equal = storedRows - leftStored;
    return new TableDiff.Rows(
        storedRows,
        equal + leftComputed,
        equal,
        inexact - leftStored,
        leftStored - changed,
        leftComputed - changed,
        changed,
        key,
        changedColumns,
        columns.stream().map(Column::name).toList(),
        samples);
  }

  private String withoutAlike(String rest, String coarsened) {
    List<String> groups =
        IntStream.range(0, columns.size())
            .mapToObj(i -> ValueSql.withFloats(alias(i), columns.get(i).type(), coarsened))
            .toList();
    String alike = each(" AND ", (name, type) -> values.alike("a." + name, "b." + name, type));
    String pairs = table(pairs(rest, groups, alike));
    return count(pairs, "true") == 0 ? rest : without(rest, pairs);
  }

  /**
   * Pairs the n-th stored row of each group with its n-th computed row, if they meet a condition.
   * The hashes spare sorting the groups that only one side has.
   */
  private String pairs(String rest, List<String> groups, String condition) {
    String order =
        each(", ", (name, type) -> ValueSql.withFloats(name, type, "TRY_CAST(%s AS FLOAT)"))
            + ", "
            + each(", ", (name, type) -> name);
    return """
        SELECT p.* FROM (
          SELECT min(id) FILTER (%4$s) AS stored, min(id) FILTER (%5$s) AS computed FROM (
            SELECT *, row_number() OVER (PARTITION BY side, %2$s ORDER BY %3$s) AS place FROM %1$s
            WHERE hash(%2$s) IN (SELECT hash(%2$s) FROM %1$s GROUP BY 1 HAVING min(side) < max(side)))
          GROUP BY place, %2$s HAVING count(*) = 2) p
        JOIN %1$s a ON a.id = p.stored JOIN %1$s b ON b.id = p.computed WHERE %6$s"""
        .formatted(rest, String.join(", ", groups), order, STORED, COMPUTED, condition);
  }

  private String without(String rest, String pairs) {
    return table(
        "FROM %1$s ANTI JOIN (SELECT unnest([stored, computed]) AS id FROM %2$s) USING (id)"
            .formatted(rest, pairs));
  }

  private Map<String, Long> changedColumns(String both) {
    String counts =
        each(
            ", ",
            (name, type) ->
                "count(*) FILTER (NOT %s)".formatted(values.alike("a." + name, "b." + name, type)));
    Map<String, Long> changed = new LinkedHashMap<>();
    executor.forEach(
        "SELECT " + counts + " FROM " + both,
        row -> {
          for (int i = 0; i < columns.size(); i++) {
            changed.put(columns.get(i).name(), row.getLong(i + 1));
          }
        });
    changed.values().removeIf(count -> count == 0);
    return changed;
  }

  /** The first rows of {@code a}, which is the stored side of a pair whose other is {@code b}. */
  private List<TableDiff.Sample> samples(String from, boolean stored, boolean computed) {
    boolean paired = stored && computed;
    String first =
        "SELECT a.*%s FROM %s ORDER BY %s LIMIT %d"
            .formatted(
                paired ? ", " + each(", ", (name, type) -> "b.%1$s AS b%1$s".formatted(name)) : "",
                from,
                each(", ", (name, type) -> "a." + name),
                SAMPLES);
    String texts =
        each(", ", ValueSql::text)
            + (paired ? ", " + each(", ", (name, type) -> ValueSql.text("b" + name, type)) : "");
    List<TableDiff.Sample> samples = new ArrayList<>();
    executor.forEach(
        "SELECT %s FROM (%s) ORDER BY %s".formatted(texts, first, each(", ", (name, type) -> name)),
        row -> {
          List<@Nullable String> cells = new ArrayList<>();
          for (int i = 1; i <= (paired ? 2 : 1) * columns.size(); i++) {
            cells.add(row.getString(i));
          }
          samples.add(
              new TableDiff.Sample(
                  stored ? cells.subList(0, columns.size()) : List.of(),
                  computed
                      ? cells.subList(cells.size() - columns.size(), cells.size())
                      : List.of()));
        });
    return samples;
  }

  private String each(String separator, BiFunction<String, HiveType, String> sql) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> sql.apply(alias(i), columns.get(i).type()))
        .collect(Collectors.joining(separator));
  }

  private String table(String query) {
    String name = "skep_diff_" + tables.size();
    executor.executeUnordered("CREATE OR REPLACE TEMPORARY TABLE " + name + " AS " + query);
    tables.push(name);
    return name;
  }

  private long count(String table, String condition) {
    return number("SELECT count(*) FROM " + table + " WHERE " + condition);
  }

  private long number(String query) {
    return executor.query(query, result -> result.next() ? result.getLong(1) : 0L);
  }
}
