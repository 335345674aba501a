package dev.skep.formats.parquet;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.sql.DuckDbTypes;
import dev.skep.formats.TypedRows.Heading;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;

/** A column of a Parquet file, and the SQL that gives its values as their writer meant them. */
public final class ParquetColumn {
  private final Column column;
  private final String duckDbType;
  private final List<StoredTime> times;
  private final boolean julianDates;
  private final List<SchemaElement> schema;

  /**
   * @param described at the row of DESCRIBE for the column
   * @param times for each timestamp within the type, depth first; none if all are stored as they
   *     read
   * @param schema the column and its parts; none for a file that Skep has written
   */
  ParquetColumn(
      ResultSet described, List<StoredTime> times, boolean julianDates, List<SchemaElement> schema)
      throws SQLException {
    this.duckDbType = described.getString("column_type");
    // Another writer's instants are read as local times, unless withInstantsOf asks for them.
    HiveType instant = schema.isEmpty() ? Primitive.TIMESTAMPLOCALTZ : Primitive.TIMESTAMP;
    this.column =
        new Column(described.getString("column_name"), DuckDbTypes.hiveType(duckDbType, instant));
    this.schema = schema;
    this.times = times;
    this.julianDates = julianDates;
  }

  private ParquetColumn(ParquetColumn other, HiveType type) {
    this.duckDbType = other.duckDbType;
    this.column = new Column(other.column.name(), type);
    this.schema = other.schema;
    this.times = other.times;
    this.julianDates = other.julianDates;
  }

  /**
   * The same column, giving instants where the wanted type has them and the file's writer meant
   * them. A clock's reading stays a TIMESTAMP, since its zone is unknown.
   */
  public ParquetColumn withInstantsOf(HiveType wanted) {
    return new ParquetColumn(this, withInstants(column.type(), wanted, times.iterator()));
  }

  private static HiveType withInstants(HiveType type, HiveType wanted, Iterator<StoredTime> times) {
    if (type instanceof ArrayType array && wanted instanceof ArrayType other) {
      return new ArrayType(withInstants(array.element(), other.element(), times));
    } else if (type instanceof MapType map && wanted instanceof MapType other) {
      HiveType key = withInstants(map.key(), other.key(), times);
      return new MapType(key, withInstants(map.value(), other.value(), times));
    } else if (type instanceof StructType struct && wanted instanceof StructType other) {
      List<Column> fields = new ArrayList<>();
      for (Column field : struct.fields()) {
        HiveType member =
            other.fields().stream()
                .filter(each -> each.name().equalsIgnoreCase(field.name()))
                .map(Column::type)
                .findFirst()
                .orElse(field.type());
        fields.add(new Column(field.name(), withInstants(field.type(), member, times)));
      }
      return new StructType(fields);
    }
    boolean instant = type == Primitive.TIMESTAMP && times.hasNext() && times.next().instant();
    return instant && wanted == Primitive.TIMESTAMPLOCALTZ ? wanted : type;
  }

  /** In the file's letter case. A type that Hive lacks is given as the nearest. */
  public Column column() {
    return column;
  }

  /** The value, of the {@link #column}'s type, with instants as the time in {@code zone}. */
  public String sql(String stored, ZoneId zone) {
    return isConverted() || hasNanoseconds()
        ? sql(stored, column.type(), times.iterator(), zone)
        : cast(stored, column.type());
  }

  /** Refuses a decimal that DuckDB would read as a double, with digits lost or wholly wrong. */
  public void requireReadable() throws UnreadableParquet {
    if (widestDecimal() > DecimalType.MAX_PRECISION) {
      throw new UnreadableParquet(
          "The column %s holds decimals of %s digits, and at most %s can be read. Leave the column out, or have its writer cast it to a narrower decimal or to a string."
              .formatted(column.name(), widestDecimal(), DecimalType.MAX_PRECISION));
    }
  }

  /** In digits; 0 if the column has no decimal. */
  int widestDecimal() {
    return schema.stream().mapToInt(ParquetColumn::precision).max().orElse(0);
  }

  private static int precision(SchemaElement part) {
    if (part.isSetLogicalType() && part.getLogicalType().isSetDECIMAL()) {
      return part.getLogicalType().getDECIMAL().getPrecision();
    }
    return part.getConverted_type() == ConvertedType.DECIMAL ? part.getPrecision() : 0;
  }

  Heading heading() {
    return new Heading(column.name(), isUntyped() ? Optional.empty() : Optional.of(column.type()));
  }

  /** Whether its writer gave it no type, as Arrow does when every value is NULL. */
  private boolean isUntyped() {
    return schema.size() == 1
        && schema.get(0).isSetLogicalType()
        && schema.get(0).getLogicalType().isSetUNKNOWN();
  }

  /** Whether the stored values need a conversion of time zone or calendar. */
  boolean isConverted() {
    return times.stream().anyMatch(time -> !time.equals(StoredTime.LOCAL))
        || (julianDates && duckDbType.contains("DATE"));
  }

  boolean hasNanoseconds() {
    return duckDbType.contains("TIMESTAMP_NS");
  }

  /** Whether a timestamp in it is a point in time, which each reader sees in its own zone. */
  public boolean hasInstants() {
    return times.stream().anyMatch(StoredTime::instant);
  }

  /** Whether it is a timestamp whose own type says that it is in UTC. */
  boolean isMarkedUtc() {
    return duckDbType.equals("TIMESTAMP WITH TIME ZONE");
  }

  private String sql(String stored, HiveType type, Iterator<StoredTime> times, ZoneId zone) {
    if (type instanceof ArrayType array) {
      return "list_transform(%s, lambda e: %s)"
          .formatted(stored, sql("e", array.element(), times, zone));
    } else if (type instanceof MapType map) {
      // Without the brackets, DuckDB takes e for a column of that name if there is one.
      String key = sql("(e).key", map.key(), times, zone);
      return "map_from_entries(list_transform(map_entries(%s), lambda e: {'key': %s, 'value': %s}))"
          .formatted(stored, key, sql("(e).value", map.value(), times, zone));
    } else if (type instanceof StructType struct) {
      StringJoiner fields = new StringJoiner(", ", "{", "}");
      for (Column field : struct.fields()) {
        String name = DuckDbSql.name(field.name());
        fields.add(name + ": " + sql("(" + stored + ")." + name, field.type(), times, zone));
      }
      return "CASE WHEN " + stored + " IS NOT NULL THEN " + fields + " END";
    } else if (type == Primitive.TIMESTAMPLOCALTZ) {
      String time = StoredTime.inMicroseconds(stored);
      String utc = times.hasNext() ? times.next().sql(time, ZoneOffset.UTC) : time;
      return "make_timestamptz(epoch_us(" + utc + "))";
    } else if (type == Primitive.TIMESTAMP) {
      boolean plain = !hasNanoseconds() && !duckDbType.contains("WITH TIME ZONE");
      String time = plain ? cast(stored, type) : StoredTime.inMicroseconds(stored);
      return times.hasNext() ? times.next().sql(time, zone) : time;
    }
    return type == Primitive.DATE && julianDates
        ? StoredTime.fromJulianDate(stored)
        : cast(stored, type);
  }

  static String cast(String sql, HiveType type) {
    return "CAST(" + sql + " AS " + DuckDbSql.type(type) + ")";
  }
}
