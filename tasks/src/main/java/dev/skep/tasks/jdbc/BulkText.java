package dev.skep.tasks.jdbc;

import dev.skep.bytes.Digits;
import dev.skep.bytes.TextBuffer;
import dev.skep.formats.value.Values;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.Primitive;
import java.math.BigDecimal;
import java.sql.Types;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows as the lines, with tabs and backslashes, that both COPY and LOAD DATA read. */
final class BulkText {
  private static final boolean[] ESCAPED = TextBuffer.firstBytes("\\\t\n\r");

  private final boolean mysql;

  /** For each column, whether it holds integers. PostgreSQL does not read 2.00 as one. */
  private final boolean[] integers;

  BulkText(Vendor vendor, List<TargetColumn> columns) {
    mysql = vendor == Vendor.MYSQL;
    integers = new boolean[columns.size()];
    for (int i = 0; i < integers.length; i++) {
      integers[i] = columns.get(i).holdsIntegers();
    }
  }

  /**
   * Whether the column takes a type's values from such a line just as it does from an INSERT. That
   * holds for all that an INSERT binds as text, but a number or a boolean is converted by other
   * rules than its text.
   */
  static boolean carries(HiveType type, TargetColumn column) {
    int target = column.jdbcType();
    boolean mysql = column.link().vendor == Vendor.MYSQL;
    boolean text = target == Types.CHAR || target == Types.VARCHAR || target == Types.LONGVARCHAR;
    if (column.declared() != null) {
      // The check of an interval asks the server, which takes no query during a COPY.
      return mysql && type != Primitive.BINARY;
    } else if (type == Primitive.BINARY) {
      return column.typeName().matches("BYTEA|.*(BINARY|BLOB)");
    } else if (type == Primitive.BOOLEAN) {
      return mysql ? column.holdsIntegers() : column.typeName().equals("BOOL");
    } else if (!type.isNumeric()) {
      return !mysql || !column.typeName().equals("BIT");
    } else if (text) {
      // PostgreSQL's driver reports an enum as a VARCHAR too.
      return !type.isFloating() && (mysql || column.typeName().matches("TEXT|VARCHAR|BPCHAR"));
    }
    return switch (target) {
      case Types.NUMERIC, Types.DECIMAL, Types.REAL, Types.FLOAT, Types.DOUBLE ->
          !column.typeName().equals("MONEY");
      default -> column.holdsIntegers();
    };
  }

  void add(@Nullable Object[] row, TextBuffer out) {
    for (int i = 0; i < row.length; i++) {
      Object value = row[i];
      if (value == null) {
        out.addAscii('\\');
        out.addAscii('N');
      } else if (value instanceof Long whole) {
        out.addNumber(whole, 0);
      } else if (value instanceof Number number) {
        addNumber(number, integers[i], out);
      } else if (value instanceof String text) {
        addText(text, out);
      } else if (value instanceof Boolean flag) {
        out.addAscii(flag ? '1' : '0');
      } else {
        out.add((mysql ? "" : "\\\\x") + HexFormat.of().formatHex((byte[]) value));
      }
      out.addAscii(i + 1 < row.length ? '\t' : '\n');
    }
  }

  private static void addNumber(Number value, boolean integer, TextBuffer out) {
    BigDecimal number = value instanceof BigDecimal || integer ? exact(value) : null;
    if (number == null) {
      out.add(Values.text(value));
      return;
    }
    number = integer ? number.stripTrailingZeros() : number;
    int scale = number.scale();
    if (scale >= 0 && scale <= Digits.LONG_DIGITS && number.precision() <= Digits.LONG_DIGITS) {
      out.addNumber(number.scaleByPowerOfTen(scale).longValue(), scale);
    } else {
      out.add(number.toPlainString());
    }
  }

  /** A large double is another integer than its shortest spelling is. Null if it is not finite. */
  private static @Nullable BigDecimal exact(Number value) {
    return value instanceof Double number && Double.isFinite(number)
        ? new BigDecimal(number)
        : Values.number(value);
  }

  private static void addText(String text, TextBuffer out) {
    int start = out.length();
    out.add(text);
    if (out.holdsAny(start, ESCAPED)) {
      out.setLength(start);
      out.add(
          text.replace("\\", "\\\\")
              .replace("\t", "\\t")
              .replace("\n", "\\n")
              .replace("\r", "\\r"));
    }
  }
}
