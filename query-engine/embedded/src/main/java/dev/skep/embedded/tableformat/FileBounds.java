package dev.skep.embedded.tableformat;

import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.tableformat.ColumnBounds.Nulls;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.VarcharType;
import dev.skep.store.StoredJson;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A file's {@link ColumnBounds} as the catalog stores them. Only a scan that asks parses them.
 *
 * <p>The JSON lists the {@link #boundedColumns} of the file's layout in order, without their ids,
 * so it stays true when the file moves to a table whose columns have other ids. An unknown bound is
 * an empty string.
 *
 * @param json empty if nothing is known
 * @param modifiedMillis the modification time of the file that they describe; 0 until it is staged
 */
public record FileBounds(String json, long modifiedMillis) {
  public static final FileBounds NONE = new FileBounds("", 0);

  /** A change to the JSON, or to which columns it lists, needs a new version. */
  private static final int VERSION = 1;

  private static final int MAX_COLUMNS = 32;

  /** Enough for a timestamp that is kept as a string. */
  public static final int MAX_CODE_POINTS = 20;

  /** The letters for each of {@link Nulls}, in order. */
  private static final String NULLS = "nsa";

  private static final char UNKNOWN = '?';

  /** One column's bounds as DuckDB prints them, or empty strings where they are unknown. */
  public record Printed(Nulls nulls, String lower, String upper) {}

  /**
   * The first columns of a simple type. Floating point is left out because of NaN, and CHAR because
   * of its padding.
   */
  public static List<TableColumn> boundedColumns(List<TableColumn> columns) {
    return columns.stream().filter(column -> isBounded(column.type())).limit(MAX_COLUMNS).toList();
  }

  private static boolean isBounded(HiveType type) {
    return type.isIntegral()
        || type.isTemporal()
        || type instanceof DecimalType
        || type instanceof VarcharType
        || type == Primitive.STRING
        || type == Primitive.BOOLEAN;
  }

  /** The bounds of a new file that has these columns. */
  public static FileBounds of(
      List<TableColumn> columns, Function<TableColumn, Optional<Printed>> statistics) {
    StringBuilder nulls = new StringBuilder();
    List<String> lower = new ArrayList<>();
    List<String> upper = new ArrayList<>();
    for (TableColumn column : boundedColumns(columns)) {
      Optional<Printed> printed = statistics.apply(column);
      nulls.append(printed.map(known -> NULLS.charAt(known.nulls().ordinal())).orElse(UNKNOWN));
      lower.add(shortened(printed.map(Printed::lower).orElse(""), column.type(), false));
      upper.add(shortened(printed.map(Printed::upper).orElse(""), column.type(), true));
    }
    StoredJson json =
        StoredJson.version(VERSION)
            .put("nulls", nulls.toString())
            .put("lower", lower)
            .put("upper", upper);
    return lower.isEmpty() ? NONE : new FileBounds(json.toString(), 0);
  }

  private static String shortened(String bound, HiveType type, boolean upper) {
    if (type.isTemporal()) {
      boolean ordinaryYear = bound.indexOf('-', 1) == "yyyy".length() && !bound.contains("BC");
      return ordinaryYear ? bound : "";
    } else if (!type.isText() || bound.codePointCount(0, bound.length()) <= MAX_CODE_POINTS) {
      return bound;
    }
    int[] start = bound.codePoints().limit(MAX_CODE_POINTS).toArray();
    return upper ? above(start) : new String(start, 0, start.length);
  }

  /** A string that is greater than all that start with these code points, or else an empty one. */
  private static String above(int[] start) {
    for (int last = start.length - 1; last >= 0; last--) {
      int next = ++start[last];
      if (next <= Character.MAX_CODE_POINT && next != Character.MIN_SURROGATE) {
        return new String(start, 0, last + 1);
      }
    }
    return "";
  }

  /** These bounds, tied to a file's version unless they already are. */
  public FileBounds ofVersion(long fileModifiedMillis) {
    return json.isEmpty() || modifiedMillis != 0 ? this : new FileBounds(json, fileModifiedMillis);
  }

  /** The bounds by column id, given the columns that the file was written with. */
  Map<Integer, ColumnBounds> parse(List<TableColumn> columns) {
    StoredJson stored = StoredJson.parse(json, VERSION);
    String nulls = stored.text("nulls");
    List<String> lower = stored.texts("lower");
    List<String> upper = stored.texts("upper");
    List<TableColumn> bounded = boundedColumns(columns);
    Map<Integer, ColumnBounds> bounds = new HashMap<>();
    for (int i = 0; i < bounded.size(); i++) {
      if (nulls.charAt(i) != UNKNOWN) {
        HiveType type = bounded.get(i).type();
        Nulls share = Nulls.values()[NULLS.indexOf(nulls.charAt(i))];
        bounds.put(
            bounded.get(i).id(),
            new ColumnBounds(type, share, value(lower.get(i), type), value(upper.get(i), type)));
      }
    }
    return bounds;
  }

  private static Optional<Object> value(String bound, HiveType type) {
    if (bound.isEmpty()) {
      return Optional.empty();
    } else if (type.isIntegral()) {
      return Optional.of(Long.parseLong(bound));
    } else if (type instanceof DecimalType) {
      return Optional.of(new BigDecimal(bound));
    } else if (type == Primitive.BOOLEAN) {
      return Optional.of(bound.equals("1") || bound.equals("true"));
    } else if (type == Primitive.DATE) {
      return Optional.of(LocalDate.parse(bound));
    } else if (type == Primitive.TIMESTAMP) {
      return Optional.of(LocalDateTime.parse(bound.replace(' ', 'T')));
    }
    return Optional.of(bound);
  }
}
