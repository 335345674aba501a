package dev.skep.formats.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plain forms of the values that {@link ValueSink#value} lists. */
public final class Values {
  /** Past this exponent a number fits no column, and spelling it out would fill the memory. */
  private static final int MAX_SCALE = 2000;

  private Values() {}

  /** Nested values are JSON, and binary data is Base64. */
  public static String text(Object value) {
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof Double number) {
      return NumberOutput.toString(number, true);
    } else if (value instanceof Float number) {
      return NumberOutput.toString(number, true);
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof List || value instanceof Map) {
      return JsonValues.text(value);
    }
    return value.toString();
  }

  /** A finite number's value. That of a float or double is its shortest spelling. */
  public static @Nullable BigDecimal number(Object value) {
    if (value instanceof BigDecimal number) {
      return number;
    } else if (value instanceof BigInteger number) {
      return new BigDecimal(number);
    } else if (value instanceof Double || value instanceof Float || value instanceof Numeral) {
      try {
        BigDecimal number = new BigDecimal(text(value));
        return Math.abs((long) number.scale()) > MAX_SCALE ? null : number;
      } catch (NumberFormatException notFinite) {
        return null;
      }
    }
    return value instanceof Number whole ? BigDecimal.valueOf(whole.longValue()) : null;
  }
}
