package dev.skep.embedded.diff;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.expression.ResultText;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * DuckDB's SQL that compares values of one type. Values are first made {@link #canonical}, after
 * which equal ones group together.
 *
 * @param summed whether doubles may be sums, whose last digits depend on the order of their terms
 */
record ValueSql(boolean summed) {
  /** The error of adding a million terms one by one, in the worst order. */
  private static final String SUM_ERROR = "1e-10";

  /** Math libraries differ in the last bit or two. */
  private static final String LIBRARY_ERROR = "1e-15";

  private static final String FLOAT_ERROR = "2.4e-7";

  /** The type of a {@link #canonical} value. */
  static HiveType canonical(HiveType type) {
    if (type instanceof HiveType.MapType map) {
      return new HiveType.ArrayType(canonical(entryOf(map)));
    } else if (type instanceof HiveType.ArrayType array) {
      return new HiveType.ArrayType(canonical(array.element()));
    } else if (type instanceof HiveType.StructType struct) {
      return new HiveType.StructType(
          struct.fields().stream()
              .map(field -> new Column(field.name(), canonical(field.type())))
              .toList());
    }
    return type;
  }

  private static HiveType entryOf(HiveType.MapType map) {
    return new HiveType.StructType(
        List.of(new Column("key", map.key()), new Column("value", map.value())));
  }

  /** Makes each map a list of entries, in order of their keys. */
  static String canonical(String value, HiveType type) {
    if (type.equals(canonical(type))) {
      return value;
    } else if (type instanceof HiveType.MapType map) {
      return "list_sort(%s)"
          .formatted(canonical("map_entries(" + value + ")", new HiveType.ArrayType(entryOf(map))));
    }
    return inside(value, type, ValueSql::canonical);
  }

  /** Applies a change to the elements of a list or the fields of a struct. */
  private static String inside(
      String value, HiveType type, BiFunction<String, HiveType, String> change) {
    if (type instanceof HiveType.ArrayType array) {
      String element = variable(type);
      return "list_transform(%s, lambda %s: %s)"
          .formatted(value, element, change.apply(element, array.element()));
    }
    StringJoiner fields = new StringJoiner(", ");
    for (Column field : ((HiveType.StructType) type).fields()) {
      fields.add(
          DuckDbSql.string(field.name()) + ": " + change.apply(field(value, field), field.type()));
    }
    return "CASE WHEN %s IS NOT NULL THEN {%s} END".formatted(value, fields);
  }

  /** A type's text is longer than that of any type inside it, so nested lambdas get other names. */
  private static String variable(HiveType type) {
    return "e" + type.toString().length();
  }

  private static String field(String value, Column field) {
    return "struct_extract(%s, %s)".formatted(value, DuckDbSql.string(field.name()));
  }

  static boolean holdsFloats(HiveType canonical) {
    if (canonical instanceof HiveType.StructType struct) {
      return struct.fields().stream().anyMatch(field -> holdsFloats(field.type()));
    }
    return canonical instanceof HiveType.ArrayType array
        ? holdsFloats(array.element())
        : canonical.isFloating();
  }

  /** The value with each double put through a template. */
  static String withFloats(String value, HiveType canonical, String template) {
    if (!holdsFloats(canonical)) {
      return value;
    }
    return canonical.isFloating()
        ? template.formatted(value)
        : inside(value, canonical, (part, type) -> withFloats(part, type, template));
  }

  /** A condition, never NULL: the two values are equal but for the rounding of doubles. */
  String alike(String a, String b, HiveType canonical) {
    String same = "(%s IS NOT DISTINCT FROM %s)".formatted(a, b);
    if (!holdsFloats(canonical)) {
      return same;
    }
    String close;
    if (canonical instanceof HiveType.ArrayType array) {
      String pair = variable(canonical);
      close =
          "len(%1$s) = len(%2$s) AND list_bool_and(list_transform(list_zip(%1$s, %2$s), lambda %3$s: %4$s))"
              .formatted(a, b, pair, alike(pair + "[1]", pair + "[2]", array.element()));
    } else if (canonical instanceof HiveType.StructType struct) {
      close =
          struct.fields().stream()
              .map(field -> alike(field(a, field), field(b, field), field.type()))
              .collect(
                  Collectors.joining(
                      " AND ", "%s IS NOT NULL AND %s IS NOT NULL AND ".formatted(a, b), ""));
    } else {
      close = close("CAST(" + a + " AS DOUBLE)", "CAST(" + b + " AS DOUBLE)", canonical);
    }
    return "(%s OR coalesce(%s, false))".formatted(same, close);
  }

  private String close(String a, String b, HiveType type) {
    String error =
        !summed ? LIBRARY_ERROR : type == HiveType.Primitive.FLOAT ? FLOAT_ERROR : SUM_ERROR;
    // Whole numbers add up exactly. Where terms cancel, the error is relative to the terms and not
    // to the sum. Such a sum is known by its few significant bits.
    return """
        CASE WHEN NOT (isfinite(%1$s) AND isfinite(%2$s)) OR %1$s = %2$s THEN false
          WHEN %1$s = trunc(%1$s) AND %2$s = trunc(%2$s) AND abs(%1$s) < 9e15 THEN false
          WHEN abs(%1$s - %2$s) <= %3$s * greatest(abs(%1$s), abs(%2$s)) THEN true
          WHEN %4$s AND abs(%1$s - %2$s) < 1e-7 THEN %5$s AND %6$s
          ELSE false END"""
        .formatted(
            a,
            b,
            error,
            summed && type != HiveType.Primitive.FLOAT,
            isCoarse(a, b),
            isCoarse(b, a));
  }

  /** Whether a value has no bit that is 16 places finer than its distance from another. */
  private static String isCoarse(String value, String other) {
    String steps =
        "(%1$s / pow(2, floor(log2(greatest(abs(%1$s - %2$s), 1e-300))) - 16))"
            .formatted(value, other);
    return "%1$s = trunc(%1$s)".formatted(steps);
  }

  /** The value as text, for a sample. */
  static String text(String value, HiveType canonical) {
    return canonical.holdsInstants()
        ? "CAST(" + value + " AS VARCHAR)"
        : ResultText.sql(value, canonical);
  }
}
