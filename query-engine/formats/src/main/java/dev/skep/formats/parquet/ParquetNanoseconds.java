package dev.skep.formats.parquet;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.StructType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * Finds timestamps with digits beyond the microseconds. DuckDB drops those of INT96, so it is given
 * a copy whose footer calls the values plain bytes and numbers.
 */
public final class ParquetNanoseconds {
  private static final int INT96_BYTES = 12;

  private enum Unit {
    INT96,
    NANOSECONDS,
    COARSER
  }

  private ParquetNanoseconds() {}

  /**
   * A query that gives a row if there is one. Empty if no column can hold any.
   *
   * @param copy an unused path, whose file the caller deletes
   */
  public static Optional<String> query(
      ParquetFile file, List<ParquetColumn> columns, Path copy, BooleanSupplier proceed)
      throws IOException {
    FileMetaData footer = ParquetFooter.read(file.path());
    List<Unit> units = new ArrayList<>();
    for (SchemaElement element : footer.getSchema()) {
      if (file.rules().timeOf(element).isPresent()) {
        units.add(unmark(element));
      }
    }
    if (units.stream().allMatch(Unit.COARSER::equals)) {
      return Optional.empty();
    }
    for (RowGroup group : footer.getRow_groups()) {
      for (ColumnChunk chunk : group.getColumns()) {
        if (chunk.getMeta_data().getType() == Type.INT96) {
          chunk.getMeta_data().setType(Type.FIXED_LEN_BYTE_ARRAY).unsetStatistics();
        }
      }
    }
    ParquetRewriter.copy(file.path(), footer, copy, proceed, ParquetRewriter.PageEditor.NONE);
    Iterator<Unit> next = units.iterator();
    StringJoiner any = new StringJoiner(" OR ");
    for (ParquetColumn column : columns) {
      any.add(test(DuckDbSql.name(column.column().name()), column.column().type(), next));
    }
    return Optional.of(
        "SELECT 1 FROM %s WHERE %s LIMIT 1".formatted(DuckDbSql.parquet(List.of(copy)), any));
  }

  private static Unit unmark(SchemaElement timestamp) {
    if (timestamp.getType() == Type.INT96) {
      timestamp.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(INT96_BYTES);
      return Unit.INT96;
    } else if (timestamp.isSetLogicalType()
        && timestamp.getLogicalType().getTIMESTAMP().getUnit().isSetNANOS()) {
      timestamp.unsetLogicalType();
      timestamp.unsetConverted_type();
      return Unit.NANOSECONDS;
    }
    return Unit.COARSER;
  }

  private static String test(String value, HiveType type, Iterator<Unit> units) {
    if (type instanceof ArrayType array) {
      return anyOf(value, array.element(), units);
    } else if (type instanceof MapType map) {
      return anyOf("map_keys(" + value + ")", map.key(), units)
          + " OR "
          + anyOf("map_values(" + value + ")", map.value(), units);
    } else if (type instanceof StructType struct) {
      StringJoiner any = new StringJoiner(" OR ");
      for (Column field : struct.fields()) {
        any.add(test("(" + value + ")." + DuckDbSql.name(field.name()), field.type(), units));
      }
      return any.toString();
    } else if (type != HiveType.Primitive.TIMESTAMP) {
      return "false";
    }
    return switch (units.next()) {
      case INT96 -> nanosOfDay(value) + " % 1000 <> 0";
      case NANOSECONDS -> value + " % 1000 <> 0";
      case COARSER -> "false";
    };
  }

  private static String anyOf(String list, HiveType element, Iterator<Unit> units) {
    return "len(list_filter(%s, lambda e: %s)) > 0".formatted(list, test("e", element, units));
  }

  /** The first eight bytes, with the lowest first. */
  private static String nanosOfDay(String int96) {
    StringJoiner digits = new StringJoiner(" || ", "CAST('0x' || ", " AS UBIGINT)");
    for (int at = Long.BYTES - 1; at >= 0; at--) {
      digits.add("substr(hex(%s), %s, 2)".formatted(int96, 2 * at + 1));
    }
    return digits.toString();
  }
}
