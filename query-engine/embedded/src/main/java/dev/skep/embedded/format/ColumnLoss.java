package dev.skep.embedded.format;

import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import java.util.List;
import java.util.Optional;

/** Compares the columns that a file describes with a table's, for {@link FileFormat#loss}. */
public final class ColumnLoss {
  public static final String NANOSECONDS = "it holds nanoseconds, and Skep keeps microseconds";

  private static final List<HiveType> WIDENING =
      List.of(Primitive.TINYINT, Primitive.SMALLINT, Primitive.INT, Primitive.BIGINT);

  private ColumnLoss() {}

  /** For a file that Skep wrote, whose columns are those of its layout. */
  public static Optional<String> ofOwnFile(FileCopy file) {
    return file.original().file().layout().columns().stream()
        .flatMap(then -> of(then.column(), file.table().layout().find(then)).stream())
        .findFirst();
  }

  /** {@code reader} is the table's column that reads the stored one. */
  public static Optional<String> of(Column stored, Optional<TableColumn> reader) {
    if (reader.isEmpty()) {
      return Optional.of("the table does not show its column " + stored.name());
    }
    return holds(reader.get().type(), stored.type())
        ? Optional.empty()
        : Optional.of(
            "its column %s is %s, which the table reads as %s"
                .formatted(stored.name(), stored.type(), reader.get().type()));
  }

  public static Optional<TableColumn> named(String name, TableDefinition table) {
    return table.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst();
  }

  public static String instants(String column) {
    return "its column %s holds instants, which would become times without a zone"
        .formatted(column);
  }

  /** Whether text is too long depends on the values, so any text type will do here. */
  private static boolean holds(HiveType declared, HiveType stored) {
    if (declared instanceof ArrayType wide && stored instanceof ArrayType narrow) {
      return holds(wide.element(), narrow.element());
    } else if (declared instanceof MapType wide && stored instanceof MapType narrow) {
      return holds(wide.key(), narrow.key()) && holds(wide.value(), narrow.value());
    } else if (declared instanceof StructType wide && stored instanceof StructType narrow) {
      return narrow.fields().stream()
          .allMatch(
              field ->
                  wide.fields().stream()
                      .anyMatch(
                          its ->
                              its.name().equalsIgnoreCase(field.name())
                                  && holds(its.type(), field.type())));
    } else if (declared instanceof DecimalType wide && stored instanceof DecimalType narrow) {
      return narrow.scale() <= wide.scale()
          && narrow.precision() - narrow.scale() <= wide.precision() - wide.scale();
    } else if (declared.isIntegral() && stored.isIntegral()) {
      return WIDENING.indexOf(stored) <= WIDENING.indexOf(declared);
    }
    return declared.equals(stored)
        || (declared.isText() && stored.isText())
        || (declared == Primitive.DOUBLE && stored == Primitive.FLOAT);
  }
}
