package dev.skep.formats.parquet;

import static java.util.stream.Collectors.joining;

import dev.skep.duckdb.BorrowedDuckDb;
import dev.skep.duckdb.DuckDb;
import dev.skep.duckdb.DuckDbError;
import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.duckdb.vector.InputChunk;
import dev.skep.formats.TypedRows;
import dev.skep.formats.reader.Pass;
import dev.skep.formats.reader.ReadContext;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file, in order. */
public final class ParquetRows implements TypedRows, Pass.CopyableRows {
  private static final List<HiveType> WIDENING =
      List.of(Primitive.TINYINT, Primitive.SMALLINT, Primitive.INT, Primitive.BIGINT);

  private final BorrowedDuckDb instance;
  private final Path file;
  private final Optional<Record> shape;
  private final String scan;
  private final ZoneId zone;
  private final List<ParquetColumn> columns;
  private final long count;
  private final Set<ParquetColumn> shownInZone = new HashSet<>();

  /** For a file that Skep has written. */
  public ParquetRows(Path file, BorrowedDuckDb instance) throws IOException {
    this.instance = instance;
    this.file = file;
    shape = Optional.empty();
    scan = DuckDbSql.parquet(List.of(file));
    zone = ZoneOffset.UTC;
    columns = new ArrayList<>();
    try (Statement statement = instance.connection().createStatement();
        ResultSet described = statement.executeQuery("DESCRIBE FROM " + scan)) {
      while (described.next()) {
        columns.add(new ParquetColumn(described, List.of(), false, List.of()));
      }
      count = DuckDb.number(instance.connection(), "SELECT count(*) FROM " + scan);
    } catch (SQLException e) {
      throw DuckDbError.asIoException(e);
    }
  }

  /** For a file from any writer, whose instants are read in {@code zone}. */
  public ParquetRows(ParquetFile file, ZoneId zone, BorrowedDuckDb instance)
      throws UnreadableParquet {
    this.instance = instance;
    this.zone = zone;
    this.file = file.path();
    shape = Optional.of(file.shape());
    scan = DuckDbSql.parquet(List.of(file.path()));
    count = file.rows();
    try (Statement statement = instance.connection().createStatement();
        ResultSet described = statement.executeQuery(file.describe())) {
      columns = new ArrayList<>(file.columns(described));
    } catch (SQLException e) {
      throw new UnreadableParquet(e);
    }
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public List<Heading> headings() {
    return columns.stream().map(ParquetColumn::heading).toList();
  }

  /** Refuses the file if a column at one of these positions cannot be read. -1 is a NULL. */
  public void requireReadable(int[] positions) throws UnreadableParquet {
    for (int position : positions) {
      if (position >= 0) {
        columns.get(position).requireReadable();
      }
    }
  }

  /** Has {@link #forEach} give a column's instants as the zone's time, not with an offset. */
  public void showInZone(int position) {
    shownInZone.add(columns.get(position));
  }

  /** Gives a column's instants as such wherever the wanted type has one. */
  void keepInstants(int position, HiveType wanted) {
    columns.set(position, columns.get(position).withInstantsOf(wanted));
  }

  private boolean hasOffset(ParquetColumn stored) {
    return stored.column().type() == Primitive.TIMESTAMPLOCALTZ
        || (stored.isMarkedUtc() && !shownInZone.contains(stored));
  }

  @Override
  public boolean fits(int[] positions, List<Column> wanted) {
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] >= 0 && !fits(columns.get(positions[i]), wanted.get(i).type())) {
        return false;
      }
    }
    return true;
  }

  private static boolean fits(ParquetColumn stored, HiveType wanted) {
    HiveType type = stored.column().type();
    if (type.isIntegral() && wanted.isIntegral()) {
      return WIDENING.indexOf(type) <= WIDENING.indexOf(wanted);
    } else if (type instanceof DecimalType from && wanted instanceof DecimalType to) {
      return from.scale() <= to.scale()
          && from.precision() - from.scale() <= to.precision() - to.scale();
    }
    return type.equals(wanted) && !stored.isMarkedUtc() && !stored.hasNanoseconds();
  }

  @Override
  public String selectList(int[] positions, List<Column> wanted) {
    StringJoiner list = new StringJoiner(", ");
    for (int i = 0; i < positions.length; i++) {
      Column column = wanted.get(i);
      String value = positions[i] < 0 ? "NULL" : sql(columns.get(positions[i]), zone);
      list.add(ParquetColumn.cast(value, column.type()) + " AS " + DuckDbSql.name(column.name()));
    }
    return list.toString();
  }

  @Override
  public Path file() {
    return file;
  }

  @Override
  public Optional<Record> shape() {
    return shape;
  }

  @Override
  public BorrowedDuckDb instance() {
    return instance;
  }

  @Override
  public void forEach(Taker taker) throws IOException {
    String outer = columns.stream().map(ParquetRows::carried).collect(joining(", "));
    String inner = columns.stream().map(this::selected).collect(joining(", "));
    String query = "SELECT %s FROM (SELECT %s FROM %s)".formatted(outer, inner, scan);
    ColumnValues[] values = columns.stream().map(this::values).toArray(ColumnValues[]::new);
    @Nullable Object[] row = new Object[values.length];
    try {
      InputChunk.forEach(
          instance.connection(),
          query,
          count,
          chunk -> {
            for (int i = 0; i < row.length; i++) {
              values[i].open(chunk, i);
            }
            for (int at = 0; at < chunk.rows(); at++) {
              for (int i = 0; i < row.length; i++) {
                row[i] = values[i].get(at);
              }
              taker.take(row);
            }
          });
    } catch (SQLException e) {
      throw DuckDbError.asIoException(e);
    }
  }

  private ColumnValues values(ParquetColumn stored) {
    return new ColumnValues(stored.column().type(), inNanoseconds(stored), hasOffset(stored));
  }

  /** Nanoseconds are kept, so that a row that needs them is rejected and not cut. */
  private static boolean keepsNanoseconds(ParquetColumn stored) {
    return stored.hasNanoseconds() && !stored.isConverted();
  }

  private static boolean inNanoseconds(ParquetColumn stored) {
    return stored.column().type() == Primitive.TIMESTAMP && keepsNanoseconds(stored);
  }

  private static String sql(ParquetColumn stored, ZoneId zone) {
    return stored.sql(DuckDbSql.name(stored.column().name()), zone);
  }

  private String selected(ParquetColumn stored) {
    String name = DuckDbSql.name(stored.column().name());
    if (stored.widestDecimal() > DecimalType.MAX_PRECISION) {
      // It is not wanted, and a rejected row's record must not show a wrong number.
      return ParquetColumn.cast("NULL", stored.column().type()) + " AS " + name;
    }
    String value =
        keepsNanoseconds(stored) ? name : sql(stored, hasOffset(stored) ? ZoneOffset.UTC : zone);
    return value + " AS " + name;
  }

  private static String carried(ParquetColumn stored) {
    String name = DuckDbSql.name(stored.column().name());
    return inNanoseconds(stored) ? name : ColumnValues.sql(name, stored.column().type());
  }

  /** Decodes these rows as those of the source that {@code context} is reading. */
  public void decode(ReadContext context) throws IOException {
    ParquetSourceFormat.read(context, this);
  }
}
