package dev.skep.benchmarks.transfer;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Made-up sales of 23 columns: keys, amounts, two texts and a time, with a few NULLs. */
final class Sales {
  /** The types are spelled as Hive, DuckDB and the databases all take them. */
  private record Field(String name, String type, String sql) {}

  private static final List<Field> FIELDS = fields();

  private Sales() {}

  /** One row in a hundred repeats the id of the row before it. */
  private static List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    fields.add(new Field("id", "BIGINT", "if(i % 100 = 99, i - 1, i)"));
    for (int key = 1; key <= 9; key++) {
      fields.add(new Field("key" + key, "BIGINT", random(key, 3 << (2 * key))));
    }
    fields.add(new Field("quantity", "INT", random(10, 100)));
    for (int amount = 1; amount <= 9; amount++) {
      String cents = random(10 + amount, 2000 << amount);
      fields.add(new Field("amount" + amount, "DECIMAL(9,2)", "(" + cents + " - 500) * 0.01"));
    }
    fields.add(
        new Field("channel", "VARCHAR(9)", "['web', 'store', '电话'][1 + " + random(20, 3) + "]"));
    fields.add(new Field("coupon", "VARCHAR(20)", "'CODE ' || " + random(21, 1 << 30)));
    fields.add(new Field("sold_at", "TIMESTAMP", "TIMESTAMP '2021-03-01' + to_seconds(i % 86400)"));
    return fields;
  }

  private static String random(int seed, int bound) {
    return "if(hash(i * 64 + %1$d) %% 41 = 0, NULL, (hash(i * 64 + %1$d) >> 16) %% %2$d)::BIGINT"
        .formatted(seed, bound);
  }

  /** A DuckDB query for the rows. */
  static String query(long rows) {
    return FIELDS.stream()
        .map(field -> "CAST(%s AS %s) AS %s".formatted(field.sql(), field.type(), field.name()))
        .collect(Collectors.joining(", ", "SELECT ", " FROM range(" + rows + ") r(i)"));
  }

  /** The columns, each as a format that takes its name and its type. */
  static String columns(String format) {
    return FIELDS.stream()
        .map(field -> format.formatted(field.name(), field.type()))
        .collect(Collectors.joining(", "));
  }

  /** A DuckDB query for a digest of every value of some such rows, in any order. */
  static String digest(String rows) {
    return "SELECT count(*), sum(hash(%s)) FROM %s".formatted(columns("CAST(%s AS %s)"), rows);
  }

  /** A DuckDB scan of such rows as delimited text. */
  static String csv(Object file, String options) {
    return "read_csv('%s', auto_detect = false, columns = {%s}, %s)"
        .formatted(file, columns("%s: '%s'"), options);
  }
}
