package dev.skep.embedded.function.callback;

import static dev.skep.hiveql.HiveType.Primitive.STRING;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.StructType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Carries a value of any type to Java and back as text, since DuckDB's Java functions cannot take
 * or return nested values. A primitive is DuckDB's own text. A nested value is JSON whose leaves
 * are such text, so that no digit or byte is lost. Java sees what {@link FunctionClass} describes.
 */
public final class ValueText {
  private ValueText() {}

  /** Loaded only for nested values. */
  private static final class Json {
    static final JsonFactory FACTORY =
        JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();
  }

  /** SQL for the text of a value. */
  public static String encodeSql(String value, HiveType type) {
    String text = cast(value, withTextLeaves(type));
    return type.isComplex() ? cast("to_json(" + text + ")", STRING) : text;
  }

  /** SQL for the value of a text. */
  public static String decodeSql(String text, HiveType type) {
    return cast(
        type.isComplex() ? cast("CAST(" + text + " AS JSON)", withTextLeaves(type)) : text, type);
  }

  private static String cast(String value, HiveType type) {
    return "CAST(" + value + " AS " + DuckDbSql.type(type) + ")";
  }

  private static HiveType withTextLeaves(HiveType type) {
    if (type instanceof ArrayType array) {
      return new ArrayType(withTextLeaves(array.element()));
    } else if (type instanceof MapType map) {
      return new MapType(STRING, withTextLeaves(map.value()));
    } else if (type instanceof StructType struct) {
      return new StructType(
          struct.fields().stream()
              .map(field -> new Column(field.name(), withTextLeaves(field.type())))
              .toList());
    }
    return STRING;
  }

  public static @Nullable Object decode(@Nullable String text, HiveType type) {
    if (text == null || !type.isComplex()) {
      return text;
    }
    try (JsonParser json = Json.FACTORY.createParser(text)) {
      json.nextToken();
      return read(json, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A struct is a list in Java, and in JSON an object with all its fields in their order. */
  private static @Nullable Object read(JsonParser json, HiveType type) throws IOException {
    if (json.hasToken(JsonToken.VALUE_NULL)) {
      return null;
    } else if (!type.isComplex()) {
      return json.getText();
    } else if (type instanceof MapType map) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        json.nextToken();
        entries.put(key, read(json, map.value()));
      }
      return entries;
    }
    List<@Nullable Object> items = new ArrayList<>();
    if (type instanceof StructType struct) {
      while (json.nextValue() != JsonToken.END_OBJECT) {
        items.add(read(json, struct.fields().get(items.size()).type()));
      }
    } else {
      while (json.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(json, ((ArrayType) type).element()));
      }
    }
    return items;
  }

  public static @Nullable String encode(@Nullable Object value, HiveType type) {
    if (value == null || !type.isComplex()) {
      return (String) value;
    }
    StringBuilder json = new StringBuilder();
    write(value, type, json);
    return json.toString();
  }

  private static void write(@Nullable Object value, HiveType type, StringBuilder json) {
    if (value == null) {
      json.append("null");
    } else if (type instanceof ArrayType array) {
      json.append('[');
      for (Object element : (List<?>) value) {
        write(element, array.element(), json);
        json.append(',');
      }
      close(']', json);
    } else if (type instanceof MapType map) {
      json.append('{');
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        // DuckDB has no NULL keys, and Hive drops them when it writes a map.
        if (entry.getKey() != null) {
          writeMember(entry.getKey().toString(), entry.getValue(), map.value(), json);
        }
      }
      close('}', json);
    } else if (type instanceof StructType struct) {
      json.append('{');
      for (int i = 0; i < struct.fields().size(); i++) {
        Column field = struct.fields().get(i);
        writeMember(field.name(), ((List<?>) value).get(i), field.type(), json);
      }
      close('}', json);
    } else {
      JsonStringEncoder.getInstance().quoteAsString((String) value, json.append('"'));
      json.append('"');
    }
  }

  private static void writeMember(
      String name, @Nullable Object value, HiveType type, StringBuilder json) {
    write(name, STRING, json);
    write(value, type, json.append(':'));
    json.append(',');
  }

  /** The bracket takes the place of the last item's comma. */
  private static void close(char bracket, StringBuilder json) {
    if (json.charAt(json.length() - 1) == ',') {
      json.setLength(json.length() - 1);
    }
    json.append(bracket);
  }
}
