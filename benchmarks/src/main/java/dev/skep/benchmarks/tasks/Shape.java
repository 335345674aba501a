package dev.skep.benchmarks.tasks;

import dev.skep.benchmarks.Bench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A source table, as a Parquet file.
 *
 * @param types DuckDB's, by column
 */
record Shape(String name, Path file, Map<String, String> types) {
  private static final int WIDE_COLUMNS = 98;
  private static final List<String> WIDE_VALUES =
      List.of("draw(id, %d, 1000000)", "code(id, %d)", "money(id, %d)", "moment(id, %d)");

  static void define(Statement duckDb, int rows) throws IOException, SQLException {
    String columns =
        IntStream.range(0, WIDE_COLUMNS)
            .mapToObj(i -> WIDE_VALUES.get(i % WIDE_VALUES.size()).formatted(i) + " AS c" + i)
            .collect(Collectors.joining(", "));
    duckDb.execute(
        Files.readString(Bench.CHECKOUT.resolve("benchmarks/workloads/tasks/tables.duckdb.sql"))
            .replace("${rows}", Integer.toString(rows))
            .replace("${columns}", columns));
  }

  static Shape write(Statement duckDb, String name, Path folder) throws SQLException {
    Path file = folder.resolve(name + ".parquet");
    duckDb.execute("COPY shape.%s TO '%s'".formatted(name, file));
    Map<String, String> types = new LinkedHashMap<>();
    try (ResultSet columns = duckDb.executeQuery("DESCRIBE shape." + name)) {
      while (columns.next()) {
        types.put(columns.getString(1), columns.getString(2));
      }
    }
    return new Shape(name, file, types);
  }

  /** Replaces the variables that describe this table. */
  String fill(String text) {
    return text.replace("$table", name)
        .replace("$rows", "'" + file + "'")
        .replace("$names", each((column, type) -> column))
        .replace("$definition", each((column, type) -> column + " " + inHive(type)))
        .replace(
            "$columns", "{" + each((column, type) -> column + ": '" + inHive(type) + "'") + "}")
        .replace("$types", "{" + each((column, type) -> column + ": '" + type + "'") + "}")
        .replace("$trimmed", each(Shape::trimmed));
  }

  private static String trimmed(String column, String type) {
    return type.equals("VARCHAR") ? "nullif(trim(%1$s), 'N/A') AS %1$s".formatted(column) : column;
  }

  private String each(BiFunction<String, String, String> text) {
    return types.entrySet().stream()
        .map(column -> text.apply(column.getKey(), column.getValue()))
        .collect(Collectors.joining(", "));
  }

  private static String inHive(String type) {
    return type.replace("VARCHAR", "STRING")
        .replaceAll("(.*)\\[]", "ARRAY<$1>")
        .replaceAll("(STRUCT|MAP)\\((.*)\\)", "$1<$2>")
        .replaceAll("(\\w) (\\w)", "$1:$2");
  }
}
