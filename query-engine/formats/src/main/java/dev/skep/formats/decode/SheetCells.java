package dev.skep.formats.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.formats.value.JsonValues;
import dev.skep.formats.value.SheetText;
import dev.skep.formats.value.TimeFormat;
import dev.skep.formats.value.ValueSink;
import dev.skep.formats.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/** The rows of a sheet that have any value, with values as the spreadsheet shows them. */
final class SheetCells implements Cells {
  /** A spreadsheet shows no more; the digits after these are the noise of binary fractions. */
  private static final MathContext SHOWN_DIGITS = new MathContext(15);

  private static final BigDecimal LAST_DAY = BigDecimal.valueOf(2_958_466);
  private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^]]*]|general");

  /** What a number means, by the format of its cell. */
  private enum Style {
    NUMBER,
    ZERO_PADDED,
    DATE,
    TIMESTAMP,
    CLOCK
  }

  private final Iterator<Row> rows;
  private final boolean from1904;
  private final Map<Integer, Style> styles = new HashMap<>();
  private List<@Nullable Object> values = List.of();
  private List<@Nullable Object> nextValues = List.of();
  private long previousLine;
  private long line;
  private long nextLine;

  SheetCells(Iterator<Row> rows, boolean from1904) {
    this.rows = rows;
    this.from1904 = from1904;
    lookAhead();
  }

  boolean next() {
    if (isLast()) {
      return false;
    }
    previousLine = line;
    line = nextLine;
    values = nextValues;
    lookAhead();
    return true;
  }

  long blankRowsAbove() {
    return line - previousLine - 1;
  }

  private void lookAhead() {
    nextValues = new ArrayList<>();
    while (nextValues.isEmpty() && rows.hasNext()) {
      Row row = rows.next();
      nextLine = Math.max(row.getRowNum(), nextLine + 1);
      for (Cell cell : row) {
        nextValues.add(cell == null ? null : valueOf(cell));
      }
      while (!nextValues.isEmpty() && initialOf(nextValues.get(nextValues.size() - 1)) == BLANK) {
        nextValues.remove(nextValues.size() - 1);
      }
    }
  }

  private @Nullable Object valueOf(Cell cell) {
    Object value = cell.getValue();
    if (value instanceof BigDecimal number) {
      return shown(number, cell);
    }
    if (value == null && cell.getFormula() != null) {
      // No spreadsheet has computed it yet. Its result is unknown, which is not NULL.
      return "=" + cell.getFormula();
    }
    if (value instanceof String text) {
      return text.isEmpty() ? null : SheetText.unescape(text);
    }
    return value;
  }

  private Object shown(BigDecimal number, Cell cell) {
    Integer format = cell.getDataFormatId();
    String pattern = cell.getDataFormatString();
    Style style =
        format == null ? Style.NUMBER : styles.computeIfAbsent(format, id -> style(id, pattern));
    if (style == Style.NUMBER || number.signum() < 0 || number.compareTo(LAST_DAY) >= 0) {
      // A whole number of more digits was put there by a program, which meant each of them.
      BigDecimal rounded = number.scale() > 0 ? number.round(SHOWN_DIGITS) : number;
      BigDecimal plain = rounded.stripTrailingZeros();
      return plain.scale() < 0 && plain.scale() > -40 ? plain.setScale(0) : plain;
    } else if (style == Style.ZERO_PADDED) {
      String digits = number.toPlainString();
      return "0".repeat(Math.max(0, pattern.length() - digits.length())) + digits;
    }
    LocalDateTime time = TimeFormat.excelSerial(number, from1904);
    if (style == Style.CLOCK && number.compareTo(BigDecimal.ONE) < 0) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    boolean isDay = style == Style.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT);
    return isDay ? time.toLocalDate() : time;
  }

  /** Built-in formats have only their numbers, which ECMA-376 lists in part 1, 18.8.30. */
  private static Style style(int id, @Nullable String pattern) {
    if ((id >= 14 && id <= 17) || (id >= 27 && id <= 31) || id == 36 || (id >= 50 && id <= 58)) {
      return Style.DATE;
    } else if (id == 22) {
      return Style.TIMESTAMP;
    } else if ((id >= 18 && id <= 21) || (id >= 32 && id <= 35) || id == 45 || id == 47) {
      return Style.CLOCK;
    } else if (pattern == null || pattern.toLowerCase(Locale.ROOT).matches(".*\\[[hms]+].*")) {
      return Style.NUMBER;
    } else if (pattern.matches("00+")) {
      return Style.ZERO_PADDED;
    }
    String letters = LITERALS.matcher(pattern.toLowerCase(Locale.ROOT)).replaceAll("");
    boolean clock = letters.matches(".*[hs].*");
    if (letters.matches(".*[yd].*")) {
      return clock ? Style.TIMESTAMP : Style.DATE;
    }
    return clock ? Style.CLOCK : Style.NUMBER;
  }

  private static int initialOf(@Nullable Object value) {
    if (value == null) {
      return BLANK;
    }
    return value instanceof String text ? Cells.initialOf(text) : '0';
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public int size() {
    return values.size();
  }

  @Override
  public int initial(int index) {
    return initialOf(values.get(index));
  }

  @Override
  public String text(int index) {
    Object value = values.get(index);
    return value == null ? "" : Values.text(value);
  }

  /** People type numbers into cells as text, so text gets the same reading as in a CSV file. */
  @Override
  public void feed(int index, ValueSink sink) {
    if (values.get(index) instanceof String text) {
      byte[] bytes = text.getBytes(UTF_8);
      sink.text(bytes, 0, bytes.length);
    } else {
      sink.value(values.get(index));
    }
  }

  @Override
  public String record() {
    return JsonValues.text(values);
  }

  @Override
  public boolean isLast() {
    return nextValues.isEmpty();
  }
}
