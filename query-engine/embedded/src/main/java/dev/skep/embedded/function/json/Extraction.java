package dev.skep.embedded.function.json;

import static dev.skep.hiveql.type.HiveType.Primitive.STRING;

import dev.skep.embedded.StatementContext;
import dev.skep.embedded.function.callback.JavaCalls;
import dev.skep.embedded.function.callback.ValueText;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.ArrayType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One parse of a JSON value for several paths: in DuckDB, or in Java for a doubtful document. */
final class Extraction {
  /** More paths than this would make the pattern of doubts too large for RE2's fast matcher. */
  static final int MAX_PATHS = 12;

  private static final HiveType TEXTS = new ArrayType(STRING);

  private Extraction() {}

  /** A template over the value, for the list of the texts at the paths. */
  static String template(StatementContext context, List<JsonPath> paths) {
    List<String> lists = new ArrayList<>();
    for (int from = 0; from < paths.size(); from += MAX_PATHS) {
      lists.add(
          oneParse(
              context, List.copyOf(paths.subList(from, Math.min(paths.size(), from + MAX_PATHS)))));
    }
    return String.join(" || ", lists);
  }

  private static String oneParse(StatementContext context, List<JsonPath> paths) {
    JavaCalls.Body body =
        arguments -> {
          String text = arguments.get(0);
          return text == null
              ? null
              : ValueText.encode(JacksonExtraction.extract(text, paths), TEXTS);
        };
    String java = JavaCalls.of(context).sql("get_json_object", paths, body, List.of("{0}"));
    String exact = "CASE WHEN {0} IS NOT NULL THEN " + ValueText.decodeSql(java, TEXTS) + " END";
    Set<String> doubts = new LinkedHashSet<>(List.of(NativePath.NOT_JSON));
    List<String> spelled = new ArrayList<>();
    for (JsonPath path : paths) {
      NativePath translated = NativePath.of(path).orElse(null);
      if (translated == null) {
        return exact;
      }
      doubts.addAll(translated.doubts());
      spelled.add(DuckDbSql.string(translated.syntax()));
    }
    return "coalesce(CASE WHEN NOT regexp_matches({0}, %s, 's') THEN try(json_extract_string({0}, [%s])) END, %s)"
        .formatted(DuckDbSql.string(String.join("|", doubts)), String.join(", ", spelled), exact);
  }
}
