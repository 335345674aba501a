package dev.skep.embedded.query;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.PartitionFilter;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.resolution.FunctionTable;
import dev.skep.embedded.storage.TableReader;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.engine.EngineException;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.analysis.Analyzer;
import dev.skep.hiveql.generate.SelectBuilder;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.plan.ColumnFlow;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.plan.ExprText;
import dev.skep.hiveql.pruning.RangeFinder;
import dev.skep.hiveql.pruning.ValueRanges;
import dev.skep.hiveql.tree.Expression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds the partitions that a condition on a table's partition columns selects. */
public record PartitionPruner(
    CatalogTransaction catalog,
    Executor executor,
    FunctionTable functions,
    Supplier<Analyzer> analyzer,
    Position position) {

  /** The partitions that meet a condition on a table's partition columns. No read is recorded. */
  public List<Partition> matching(Table table, Expression predicate) {
    List<Column> columns = table.definition().schema().partitionColumns();
    Map<ColumnRef, String> names = new HashMap<>();
    columns.forEach(column -> names.put(new ColumnRef(names.size(), column.type()), column.name()));
    Expr condition =
        functions.cast(
            analyzer.get().expression(predicate, columns), Primitive.BOOLEAN, predicate.position());
    return new Choice(table, names, List.of(condition)).partitions();
  }

  Choice choose(Table table, Map<ColumnRef, String> names, List<Expr> conditions) {
    return new Choice(table, names, conditions);
  }

  /** The values of a column for which conditions can be true. */
  ValueRanges ranges(ColumnRef column, List<Expr> conditions) {
    return new RangeFinder(column, this::foldedOrNull).ofAll(conditions);
  }

  /** A constant that fails is unknown here: the query fails only if it comes to compute it. */
  private Constant foldedOrNull(Expr constant) {
    try {
      return functions.fold(constant, position);
    } catch (EngineException e) {
      executor.checkpoint();
      return Constant.NULL;
    }
  }

  /** The partitions of a table that meet conditions on its partition columns. */
  final class Choice {
    private final Table table;
    private final Map<ColumnRef, String> names;
    private final List<Expr> conditions;
    private final ExprText text = new ExprText(column -> Quoting.name(nameOf(column)));

    Choice(Table table, Map<ColumnRef, String> names, List<Expr> conditions) {
      this.table = table;
      this.names = names;
      this.conditions =
          conditions.stream()
              .map(this::folded)
              .filter(part -> !part.equals(Constant.TRUE))
              .distinct()
              .toList();
    }

    /** Folds constants, so that the catalog's index gets bounds and current_date is fixed. */
    private Expr folded(Expr condition) {
      return condition.rewrite(part -> isFoldable(part) ? functions.fold(part, position) : null);
    }

    private static boolean isFoldable(Expr part) {
      boolean hasLiteral = !part.type().isComplex() && part.type() != Primitive.BINARY;
      return !(part instanceof Constant) && hasLiteral && part.isConstant();
    }

    /** This choice without the conditions whose text would not parse back to the same condition. */
    Choice repeatable() {
      List<Expr> kept = conditions.stream().filter(this::parsesBack).toList();
      return kept.size() == conditions.size() ? this : new Choice(table, names, kept);
    }

    private boolean parsesBack(Expr condition) {
      if (PartitionBounds.isExact(condition)) {
        return true;
      }
      List<ColumnRef> ids = List.copyOf(ColumnFlow.columnsOf(condition));
      List<Column> columns = ids.stream().map(id -> new Column(nameOf(id), id.type())).toList();
      try {
        Expression parsed =
            new SqlParser().expression(SqlText.generated(text.of(condition), position));
        Expr analyzed = analyzer.get().expression(parsed, columns);
        return folded(
                analyzed.rewrite(part -> part instanceof ColumnRef id ? ids.get(id.id()) : null))
            .equals(condition);
      } catch (HiveQlException notValid) {
        return false;
      }
    }

    /** The conditions as HiveQL over the table's partition columns. */
    Optional<String> predicate() {
      return conditions.isEmpty() ? Optional.empty() : Optional.of(text.conjunction(conditions));
    }

    List<Partition> partitions() {
      List<PartitionFilter> filters = new PartitionBounds(names).ofAll(conditions);
      Map<PartitionSpec, Partition> candidates = new LinkedHashMap<>();
      for (PartitionFilter filter : filters) {
        catalog.partitions(table, filter).forEach(found -> candidates.put(found.spec(), found));
      }
      List<Expr> remaining =
          conditions.stream().filter(condition -> !PartitionBounds.isExact(condition)).toList();
      List<Partition> partitions = List.copyOf(candidates.values());
      return remaining.isEmpty() || partitions.isEmpty()
          ? partitions
          : meeting(remaining, partitions);
    }

    /** Those of some partitions that can meet the conditions. It may keep too many. */
    List<Partition> among(List<Partition> partitions) {
      List<Partition> kept = partitions;
      for (Expr test : conditions) {
        if (!kept.isEmpty()) {
          kept = among(kept, test);
        }
      }
      return kept;
    }

    /** A list of keys is searched in Java, which is much faster than making SQL of it. */
    private List<Partition> among(List<Partition> partitions, Expr test) {
      if (test.equals(Constant.FALSE)) {
        return List.of();
      }
      List<ColumnRef> columns = List.copyOf(ColumnFlow.columnsOf(test));
      ValueRanges wanted =
          columns.size() == 1 ? ranges(columns.get(0), List.of(test)) : ValueRanges.ALL;
      if (!wanted.equals(ValueRanges.ALL) && PartitionValues.areReadable(columns.get(0).type())) {
        ColumnRef column = columns.get(0);
        return partitions.stream()
            .filter(
                each ->
                    PartitionValues.mayBeIn(
                        wanted, each.spec().values().get(nameOf(column)), column.type()))
            .toList();
      }
      try {
        return meeting(List.of(test), partitions);
      } catch (EngineException e) {
        // The query itself may never test the value for which this failed.
        executor.checkpoint();
        return partitions;
      }
    }

    /** DuckDB tests each distinct combination of values, by the same rules as it tests rows. */
    private List<Partition> meeting(List<Expr> tests, List<Partition> partitions) {
      List<ColumnRef> columns =
          tests.stream().flatMap(test -> ColumnFlow.columnsOf(test).stream()).distinct().toList();
      Function<Partition, List<String>> valuesOf =
          partition ->
              columns.stream().map(this::nameOf).map(partition.spec().values()::get).toList();
      List<List<String>> combinations = partitions.stream().map(valuesOf).distinct().toList();
      SelectBuilder rows = asRows(columns, combinations);
      ColumnSql sql = new ColumnSql();
      for (Expr test : tests) {
        rows = rows.filtered(sql.of(test));
      }
      Set<List<String>> accepted = new HashSet<>();
      executor.forEach(
          rows.select(List.of("place")), row -> accepted.add(combinations.get(row.getInt(1))));
      return partitions.stream()
          .filter(partition -> accepted.contains(valuesOf.apply(partition)))
          .toList();
    }

    private static SelectBuilder asRows(List<ColumnRef> columns, List<List<String>> combinations) {
      List<String> texts =
          new ArrayList<>(List.of("unnest(range(" + combinations.size() + ")) AS place"));
      List<String> typed = new ArrayList<>();
      for (ColumnRef column : columns) {
        int index = typed.size();
        texts.add(
            combinations.stream()
                .map(values -> DuckDbSql.string(values.get(index)))
                .collect(Collectors.joining(", ", "unnest([", "]) AS t" + index)));
        String value = TableReader.partitionValue("t" + index, column.type());
        typed.add(value + " AS " + ColumnSql.name(column));
      }
      return SelectBuilder.ofQuery("SELECT " + String.join(", ", texts)).adding(typed);
    }

    private String nameOf(ColumnRef column) {
      return Objects.requireNonNull(names.get(column));
    }
  }
}
