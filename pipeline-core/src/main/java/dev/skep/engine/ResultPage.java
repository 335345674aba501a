package dev.skep.engine;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Consecutive rows of a result. Rows and columns are numbered from 0. */
public interface ResultPage {
  List<Column> columns();

  int rowCount();

  /** A value as Hive prints it, or null for NULL. */
  @Nullable String text(int row, int column);

  /** The bytes that {@link #copyText} may need for a value, or -1 for NULL. */
  default int textRoom(int row, int column) {
    String text = text(row, column);
    return text == null ? -1 : 3 * text.length();
  }

  /**
   * Writes the {@link #text} of a value that is not NULL as UTF-8, and returns where it ends. An
   * engine that holds columns does so without making a string.
   */
  default int copyText(int row, int column, byte[] target, int offset) {
    byte[] text = String.valueOf(text(row, column)).getBytes(StandardCharsets.UTF_8);
    System.arraycopy(text, 0, target, offset, text.length);
    return offset + text.length;
  }

  /**
   * A value as a Boolean, Long, Double or BigDecimal, by its column's type, or null for NULL. Any
   * other type is given as its {@link #text}.
   */
  default @Nullable Object value(int row, int column) {
    String text = text(row, column);
    HiveType type = columns().get(column).type();
    if (text == null) {
      return null;
    } else if (type == HiveType.Primitive.BOOLEAN) {
      return Boolean.valueOf(text);
    } else if (type.isFloating()) {
      return Double.valueOf(text);
    } else if (type instanceof HiveType.DecimalType) {
      return new BigDecimal(text);
    }
    return type.isNumeric() ? Long.valueOf(text) : text;
  }
}
