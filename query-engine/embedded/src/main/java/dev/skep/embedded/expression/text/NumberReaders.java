package dev.skep.embedded.expression.text;

import dev.skep.formats.vector.Carrier;
import dev.skep.formats.vector.ColumnBuffer;
import dev.skep.formats.vector.TextFunction;
import dev.skep.formats.vector.TextReader;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.DecimalType;
import dev.skep.hiveql.type.HiveType.Primitive;
import dev.skep.hiveql.type.NumericTypes;
import java.util.List;

/** The readers of each numeric type, and the SQL that calls them. What is no number gives NULL. */
public final class NumberReaders {
  private static final TextFunction LONGS =
      new TextFunction("skep_long", Primitive.BIGINT, NumberReaders::variant);
  private static final TextFunction DOUBLES =
      new TextFunction("skep_double", Primitive.DOUBLE, NumberReaders::variant);
  private static final TextFunction DIGITS =
      new TextFunction("skep_digits", Primitive.STRING, NumberReaders::variant);

  private NumberReaders() {}

  /** What the SQL of casts needs of a DuckDB instance. */
  public static List<TextFunction> functions() {
    return List.of(LONGS, DOUBLES, DIGITS, ScientificText.FUNCTION);
  }

  /**
   * Gives a number if the type {@link ColumnBuffer#isNumber}, and else its digits.
   *
   * @param padded whether an integer may have blanks around it, as in a cast but not in a file
   */
  public static TextReader of(HiveType type, boolean padded) {
    if (type instanceof DecimalType decimal) {
      return new DecimalReader(decimal);
    }
    return type.isFloating()
        ? new FloatingReader(type == Primitive.FLOAT)
        : new IntegerReader(NumericTypes.bits(type), padded);
  }

  /** As {@link #of}, in SQL that gives the type itself. */
  public static String sql(String text, HiveType type, boolean padded) {
    TextFunction function =
        type.isFloating() ? DOUBLES : ColumnBuffer.isNumber(type) ? LONGS : DIGITS;
    String name =
        type instanceof DecimalType decimal
            ? decimal.precision() + "," + decimal.scale()
            : ((Primitive) type).name();
    return Carrier.fromPlain(function.sql((padded ? "" : "=") + name, text), type);
  }

  private static TextReader variant(String variant) {
    boolean padded = !variant.startsWith("=");
    String[] parts = variant.substring(padded ? 0 : 1).split(",", -1);
    return of(
        parts.length == 1
            ? Primitive.valueOf(parts[0])
            : new DecimalType(Integer.parseInt(parts[0]), Integer.parseInt(parts[1])),
        padded);
  }
}
