package dev.skep.embedded.table;

import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.analysis.Analyzer;
import dev.skep.hiveql.parser.ReservedWords;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.tree.Constraint;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Identifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The constraints that Hive enforces: NOT NULL, CHECK and DEFAULT. They are stored as HiveQL in the
 * table's properties. Primary and foreign keys are only hints to Hive's planner, so only their
 * names are stored, for DROP CONSTRAINT.
 */
public final class Constraints {
  static final String PROPERTY_PREFIX = "skep.constraint.";

  private static final String NOT_NULL = PROPERTY_PREFIX + "notnull.";
  private static final String DEFAULT = PROPERTY_PREFIX + "default.";
  private static final String CHECK = PROPERTY_PREFIX + "check.";

  /** A constraint's name leads to the key of its property, or to "" if it is not enforced. */
  private static final String NAME = PROPERTY_PREFIX + "name.";

  private Constraints() {}

  /** The value of a column that an INSERT leaves out. */
  public static Optional<Expression> defaultOf(
      TableDefinition table, String column, Position position) {
    return Optional.ofNullable(table.properties().get(DEFAULT + column))
        .map(text -> parse(text, position));
  }

  /** Conditions that no written row may make false, by their text. */
  public static Map<String, Expression> conditions(TableDefinition table, Position position) {
    Map<String, Expression> conditions = new LinkedHashMap<>();
    for (var property : table.properties().entrySet()) {
      String key = property.getKey();
      if (key.startsWith(NOT_NULL)) {
        String text = Quoting.name(key.substring(NOT_NULL.length())) + " IS NOT NULL";
        conditions.put(text, parse(text, position));
      } else if (key.startsWith(CHECK)) {
        conditions.put(property.getValue(), parse(property.getValue(), position));
      }
    }
    return conditions;
  }

  public static Map<String, String> asProperties(List<Constraint> constraints) {
    return adding(Map.of(), constraints);
  }

  /** Adds the constraints that a metastore keeps beside a table to its properties. */
  public static void addStored(
      Map<String, String> properties,
      List<String> notNull,
      Map<String, String> defaults,
      List<String> checks) {
    notNull.forEach(column -> properties.put(NOT_NULL + column, "true"));
    defaults.forEach((column, value) -> properties.put(DEFAULT + column, value));
    checks.forEach(check -> properties.put(CHECK + Integer.toHexString(check.hashCode()), check));
  }

  /** A table's properties with more constraints. As in Hive, its rows are not checked. */
  public static Map<String, String> adding(Map<String, String> old, List<Constraint> constraints) {
    Map<String, String> properties = new LinkedHashMap<>(old);
    for (Constraint constraint : constraints) {
      String key = keyFor(constraint, properties);
      if (!key.isEmpty()) {
        properties.put(key, Objects.toString(constraint.expression(), "true"));
      }
      String name = constraint.name();
      if (name != null && properties.put(NAME + name, key) != null) {
        throw constraint.error(
            Code.ALREADY_EXISTS, "The table already has a constraint " + name + ".");
      }
    }
    return properties;
  }

  private static String keyFor(Constraint constraint, Map<String, String> properties) {
    if (constraint.kind() == Constraint.Kind.DEFAULT) {
      return DEFAULT + constraint.columns().get(0);
    } else if (constraint.kind() == Constraint.Kind.NOT_NULL && constraint.enabled()) {
      return NOT_NULL + constraint.columns().get(0);
    } else if (constraint.kind() == Constraint.Kind.CHECK && constraint.enabled()) {
      int number = properties.size();
      while (properties.containsKey(CHECK + number)) {
        number++;
      }
      return CHECK + number;
    }
    return "";
  }

  /** A table's properties without the constraint of that name. */
  public static Map<String, String> dropping(TableDefinition table, Identifier name) {
    Map<String, String> properties = new LinkedHashMap<>(table.properties());
    String key = properties.remove(NAME + name.name());
    if (key == null) {
      throw name.error(Code.NOT_FOUND, table.name() + " has no constraint " + name.name() + ".");
    } else if (!properties.containsValue(key)) {
      properties.remove(key);
    }
    return properties;
  }

  /** Throws if a constraint does not fit the table's columns. */
  public static void check(Supplier<Analyzer> analyzer, TableDefinition table, Position position) {
    List<Column> columns = table.schema().allColumns();
    for (var condition : conditions(table, position).entrySet()) {
      HiveType type = analyzer.get().expression(condition.getValue(), columns).type();
      if (type != HiveType.Primitive.BOOLEAN) {
        String reason = "CHECK (" + condition.getKey() + ") is " + type + ", not a condition.";
        throw new HiveQlException(Code.TYPE_MISMATCH, position, reason);
      }
    }
    for (Column column : columns) {
      defaultOf(table, column.name(), position)
          .map(value -> new Expression.Cast(position, value, column.type(), null))
          .ifPresent(cast -> analyzer.get().expression(cast, List.of()));
    }
  }

  /** The properties for new columns: a constraint is renamed or dropped with its column. */
  public static Map<String, String> following(TableDefinition old, List<TableColumn> columns) {
    Map<String, String> properties = new LinkedHashMap<>(old.properties());
    Map<String, String> newKeys = new LinkedHashMap<>();
    for (String kind : List.of(NOT_NULL, DEFAULT)) {
      properties.keySet().removeIf(key -> key.startsWith(kind));
      for (TableColumn before : old.columns()) {
        columns.stream()
            .filter(after -> after.id() == before.id())
            .forEach(after -> newKeys.put(kind + before.name(), kind + after.name()));
      }
    }
    old.properties()
        .forEach(
            (key, value) -> {
              if (newKeys.containsKey(key)) {
                properties.put(newKeys.get(key), value);
              } else if (key.startsWith(NAME)
                  && (value.startsWith(NOT_NULL) || value.startsWith(DEFAULT))) {
                properties.compute(key, (name, oldKey) -> newKeys.get(oldKey));
              }
            });
    return properties;
  }

  /** The NOT NULL and DEFAULT clauses of a column, for SHOW CREATE TABLE. */
  public static String clausesOf(TableDefinition table, String column) {
    String value = table.properties().get(DEFAULT + column);
    return (table.properties().containsKey(NOT_NULL + column) ? " NOT NULL" : "")
        + (value == null ? "" : " DEFAULT " + value);
  }

  /** The table's CHECK clauses, for SHOW CREATE TABLE. */
  public static List<String> checksOf(TableDefinition table) {
    return table.properties().entrySet().stream()
        .filter(property -> property.getKey().startsWith(CHECK))
        .map(property -> "CHECK (" + property.getValue() + ")")
        .toList();
  }

  private static Expression parse(String text, Position position) {
    return new SqlParser(ReservedWords.PERMISSIVE).expression(SqlText.generated(text, position));
  }
}
