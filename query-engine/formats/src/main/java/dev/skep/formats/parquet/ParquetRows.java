package dev.skep.formats.parquet;

import dev.skep.formats.Rows;
import dev.skep.formats.duckdb.DuckDb;
import dev.skep.formats.duckdb.DuckDbSql;
import dev.skep.formats.value.JsonValues;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.ArrayType;
import dev.skep.hiveql.type.HiveType.DecimalType;
import dev.skep.hiveql.type.HiveType.MapType;
import dev.skep.hiveql.type.HiveType.Primitive;
import dev.skep.hiveql.type.HiveType.StructType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file, in order. */
public final class ParquetRows implements Rows {
  private static final List<HiveType> WIDENING =
      List.of(Primitive.TINYINT, Primitive.SMALLINT, Primitive.INT, Primitive.BIGINT);

  /** A column, with DuckDB's name for its type. */
  private record Stored(String name, String duckDbType, HiveType type) {
    boolean isInstant() {
      return duckDbType.equals("TIMESTAMP WITH TIME ZONE");
    }
  }

  private final Instance instance;
  private final String scan;
  private final List<Stored> columns = new ArrayList<>();
  private final long count;

  public ParquetRows(Path file, Instance instance) throws IOException {
    this.instance = instance;
    scan = scan(file);
    try (Statement statement = instance.connection().createStatement()) {
      try (ResultSet described = statement.executeQuery("DESCRIBE FROM " + scan)) {
        while (described.next()) {
          String type = described.getString("column_type");
          columns.add(
              new Stored(described.getString("column_name"), type, DuckDbTypes.hiveType(type)));
        }
      }
      try (ResultSet counted = statement.executeQuery("SELECT count(*) FROM " + scan)) {
        counted.next();
        count = counted.getLong(1);
      }
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** What to put after FROM. */
  public static String scan(Path file) {
    return DuckDbSql.parquet(List.of(file));
  }

  public long count() {
    return count;
  }

  @Override
  public List<Heading> headings() {
    return columns.stream()
        .map(column -> new Heading(column.name(), Optional.of(column.type())))
        .toList();
  }

  /** Whether no value at these positions can fail to fit its wanted column. -1 is a NULL. */
  public boolean fits(int[] positions, List<Column> wanted) {
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] >= 0 && !fits(columns.get(positions[i]), wanted.get(i).type())) {
        return false;
      }
    }
    return true;
  }

  private static boolean fits(Stored stored, HiveType wanted) {
    HiveType type = stored.type();
    if (type.isIntegral() && wanted.isIntegral()) {
      return WIDENING.indexOf(type) <= WIDENING.indexOf(wanted);
    } else if (type instanceof DecimalType from && wanted instanceof DecimalType to) {
      return from.scale() <= to.scale()
          && from.precision() - from.scale() <= to.precision() - to.scale();
    }
    return type.equals(wanted) && !stored.duckDbType().matches("(?s).*(TIME ZONE|TIMESTAMP_NS).*");
  }

  /** Writes columns that {@link #fits} to a new file, and returns the number of rows. */
  public long copy(int[] positions, List<Column> wanted, Path target) throws IOException {
    StringJoiner query = new StringJoiner(", ", "SELECT ", " FROM " + scan);
    for (int i = 0; i < positions.length; i++) {
      Column column = wanted.get(i);
      query.add(
          "CAST(%s AS %s) AS %s"
              .formatted(
                  positions[i] < 0 ? "NULL" : DuckDbSql.name(columns.get(positions[i]).name()),
                  DuckDbSql.type(column.type()),
                  DuckDbSql.name(column.name())));
    }
    return instance.copy(Instance.copyToParquet(query.toString(), wanted, target, ""));
  }

  @Override
  public void forEach(Taker taker) throws IOException {
    String query =
        columns.stream()
            .map(ParquetRows::selected)
            .collect(Collectors.joining(", ", "SELECT ", " FROM " + scan));
    @Nullable Object[] row = new Object[columns.size()];
    try {
      DuckDb.stream(
          instance.connection(),
          query,
          count,
          result -> {
            for (int i = 0; i < row.length; i++) {
              row[i] = value(result, i + 1, columns.get(i));
            }
            try {
              taker.take(row);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static String selected(Stored column) {
    String name = DuckDbSql.name(column.name());
    if (column.type().isComplex()) {
      return JsonSql.of(name, column.type());
    } else if (column.isInstant()) {
      return "make_timestamp(epoch_us(" + name + "))";
    }
    return column.duckDbType().equals("TIMESTAMP_NS")
        ? name
        : "CAST(" + name + " AS " + DuckDbSql.type(column.type()) + ")";
  }

  private static @Nullable Object value(ResultSet result, int index, Stored column)
      throws SQLException {
    HiveType type = column.type();
    if (type == Primitive.TIMESTAMP) {
      LocalDateTime time = result.getObject(index, LocalDateTime.class);
      return time != null && column.isInstant() ? time.atOffset(ZoneOffset.UTC) : time;
    } else if (type == Primitive.DATE) {
      return result.getObject(index, LocalDate.class);
    } else if (type == Primitive.BINARY) {
      return result.getBytes(index);
    }
    Object value = result.getObject(index);
    if (value instanceof Number number && type.isIntegral()) {
      return number.longValue();
    }
    return value instanceof String json && type.isComplex()
        ? withBytes(JsonValues.parse(json).orElse(json), type)
        : value;
  }

  /** JSON carries binary data as Base64. */
  private static @Nullable Object withBytes(@Nullable Object value, HiveType type) {
    if (value instanceof String text && type == Primitive.BINARY) {
      return Base64.getDecoder().decode(text);
    } else if (value instanceof List<?> list && type instanceof ArrayType array) {
      return list.stream().map(element -> withBytes(element, array.element())).toList();
    } else if (value instanceof Map<?, ?> object) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      object.forEach(
          (key, member) -> copy.put(key, withBytes(member, memberType(type, copy.size()))));
      return copy;
    }
    return value;
  }

  private static HiveType memberType(HiveType type, int index) {
    return type instanceof StructType struct
        ? struct.fields().get(index).type()
        : ((MapType) type).value();
  }
}
