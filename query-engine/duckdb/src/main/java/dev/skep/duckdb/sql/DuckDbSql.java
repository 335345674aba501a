package dev.skep.duckdb.sql;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Spells names, text, files and Hive's types in DuckDB's SQL. */
public final class DuckDbSql {
  /** Starts each error message that Skep wrote, to tell it from DuckDB's, which users never see. */
  public static final String OWN_MESSAGE = "[skep] ";

  private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

  private static final int NARROW_COLUMNS = 64;
  private static final int GROUP_CELLS = NARROW_COLUMNS * 122_880;
  private static final int DICTIONARY_BYTES = 32 << 20;

  private DuckDbSql() {}

  public static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String string(String value) {
    String quoted = "'" + value.replace("'", "''") + "'";
    // A NUL would end the statement.
    return value.indexOf(0) < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
  }

  /**
   * A read function's files, escaped because DuckDB takes a name such as {@code g[1].txt} as a
   * glob.
   */
  public static String files(Collection<Path> files) {
    String list =
        files.stream()
            .map(file -> WILDCARD.matcher(file.toAbsolutePath().toString()).replaceAll("[$0]"))
            .map(DuckDbSql::string)
            .collect(Collectors.joining(", "));
    return files.size() == 1 ? list : "[" + list + "]";
  }

  /**
   * A scan of the files, to put after FROM. By default DuckDB makes a folder {@code a=b} a column.
   */
  public static String parquet(Collection<Path> files) {
    return parquet(files, OptionalLong.empty());
  }

  /** Without their {@code rows}, DuckDB's planner takes every file to be as large as the first. */
  public static String parquet(Collection<Path> files, OptionalLong rows) {
    String list = files(files);
    return "read_parquet("
        + list
        + (list.contains("=") ? ", hive_partitioning = false" : "")
        + (rows.isPresent() ? ", explicit_cardinality = " + rows.getAsLong() : "")
        // Most writers leave NaN out of a column's bounds.
        + ", can_have_nan = true)";
  }

  /**
   * COPY's options for a table's Parquet file. Without the key, Hive reads days before 1582 as
   * Julian.
   */
  public static String parquetOptions(List<Column> columns) {
    boolean mayHoldDates =
        columns.stream()
            .map(Column::type)
            .anyMatch(type -> type.isTemporal() || type.isComplex() || type.holdsInstants());
    return "FORMAT parquet"
        + (mayHoldDates ? ", KV_METADATA {'writer.date.proleptic': 'true'}" : "")
        + wideParquetOptions(columns.size());
  }

  /**
   * Further options for a wide table, and none for another. DuckDB sizes its buffers for each
   * column alone, with 1 MB for a dictionary of strings, so 2,000 columns would take gigabytes.
   */
  public static String wideParquetOptions(int columns) {
    return columns <= NARROW_COLUMNS
        ? ""
        : ", ROW_GROUP_SIZE %s, STRING_DICTIONARY_PAGE_SIZE_LIMIT %s"
            .formatted(Math.max(1, GROUP_CELLS / columns), DICTIONARY_BYTES / columns);
  }

  /** The DuckDB type that holds a Hive type's values, in queries and in Parquet files. */
  public static String type(HiveType type) {
    if (type instanceof Primitive primitive) {
      return switch (primitive) {
        case VOID, STRING -> "VARCHAR";
        case BINARY -> "BLOB";
        case TIMESTAMPLOCALTZ -> "TIMESTAMPTZ";
        case INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME -> "INTERVAL";
        default -> type.toString().toUpperCase(Locale.ROOT);
      };
    } else if (type instanceof DecimalType decimal) {
      return "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
    } else if (type instanceof ArrayType array) {
      return type(array.element()) + "[]";
    } else if (type instanceof MapType map) {
      return "MAP(" + type(map.key()) + ", " + type(map.value()) + ")";
    } else if (type instanceof StructType struct) {
      return struct.fields().stream()
          .map(field -> name(field.name()) + " " + type(field.type()))
          .collect(Collectors.joining(", ", "STRUCT(", ")"));
    }
    return "VARCHAR";
  }

  /** SQL that fails the query, and shows the user the text that {@code message} computes. */
  public static String failure(String message) {
    return "error('" + OWN_MESSAGE + "' || " + message + ")";
  }
}
