package dev.skep.cluster.sparksql;

import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import dev.skep.hiveql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Has Spark's SerDe write the text that Hive's would, or fail. Spark hands the SerDe a HashMap, so
 * to keep its order a map is first turned into one entry, whose key holds the text of all that
 * comes before the last value.
 */
public final class TextValues {
  private static final String REORDERED =
      "Spark would write the entries of a map in another order than Hive.";
  private static final String PADDED =
      "In a text file, Spark would pad the Base64 of a BINARY, which Hive does not.";

  /** Stands for the properties of Avro's SerDe, whose entries cannot be joined. */
  public static final Map<String, String> AVRO = Map.of("format", "avro");

  private TextValues() {}

  /** {@code serde} are the properties of the LazySimpleSerDe that writes the column. */
  public static String asInHive(String value, HiveType type, Map<String, String> serde) {
    if (type instanceof MapType map
        && map.key() == Primitive.STRING
        && Mappings.fits("string|varchar|number|boolean|date", map.value())
        && !serde.containsKey("escape.delim")
        && !serde.equals(AVRO)) {
      String between = separator(serde.get("colelction.delim"), "\2");
      String within = separator(serde.get("mapkey.delim"), "\3");
      String text =
          "coalesce(%s, %s)"
              .formatted(
                  SparkText.sql("e.value", map.value()),
                  Quoting.string(serde.getOrDefault("serialization.null.format", "\\N")));
      String key =
          "array_join(transform(map_entries({0}), (e, i) -> if(i = size({0}) - 1, e.key, concat(e.key, %s, %s))), %s)"
              .formatted(within, text, between);
      return Templates.fill(
          "if(size({0}) > 1, map(" + key + ", element_at(map_values({0}), -1)), {0})", value);
    }
    String ordered = failIf(value, type, TextValues::hasSeveralEntries, REORDERED);
    return serde.equals(AVRO) ? ordered : failIf(ordered, type, TextValues::needsPadding, PADDED);
  }

  private static String failIf(
      String value,
      HiveType type,
      BiFunction<String, HiveType, Optional<String>> test,
      String failure) {
    return anywhere("{0}", type, test)
        .map(
            found ->
                Templates.fill(
                    "if("
                        + found
                        + ", raise_error('"
                        + failure
                        + " Store the rows as PARQUET or ORC.'), {0})",
                    value))
        .orElse(value);
  }

  /** The SerDe takes a number as a character's code. */
  private static String separator(@Nullable String property, String byDefault) {
    if (property == null || property.isEmpty()) {
      return Quoting.string(byDefault);
    }
    return Quoting.string(
        property.matches("\\d{1,3}")
            ? Character.toString(Integer.parseInt(property))
            : property.substring(0, 1));
  }

  private static Optional<String> hasSeveralEntries(String value, HiveType type) {
    return Optional.of("size(" + value + ") > 1").filter(test -> type instanceof MapType);
  }

  private static Optional<String> needsPadding(String value, HiveType type) {
    return Optional.of("length(" + value + ") % 3 > 0").filter(test -> type == Primitive.BINARY);
  }

  /** Whether a test holds for the value or any part of it. Empty if it applies to no such type. */
  private static Optional<String> anywhere(
      String value, HiveType type, BiFunction<String, HiveType, Optional<String>> test) {
    List<Optional<String>> tests = new ArrayList<>(List.of(test.apply(value, type)));
    if (type instanceof MapType map) {
      tests.add(anywhere("map_keys(" + value + ")", new ArrayType(map.key()), test));
      tests.add(anywhere("map_values(" + value + ")", new ArrayType(map.value()), test));
    } else if (type instanceof ArrayType array) {
      tests.add(
          anywhere("e", array.element(), test)
              .map(found -> "exists(" + value + ", e -> " + found + ")"));
    } else if (type instanceof StructType struct) {
      struct
          .fields()
          .forEach(
              field ->
                  tests.add(
                      anywhere(value + "." + Quoting.name(field.name()), field.type(), test)));
    }
    return tests.stream().flatMap(Optional::stream).reduce((left, right) -> left + " OR " + right);
  }
}
