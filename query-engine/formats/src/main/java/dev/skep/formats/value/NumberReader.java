package dev.skep.formats.value;

import dev.skep.formats.value.Convention.Kind;
import dev.skep.formats.value.Convention.Way;
import dev.skep.formats.vector.Slot;
import dev.skep.hiveql.Column;
import java.math.BigDecimal;

/** What integers, decimals and floating-point numbers share: their spellings. */
abstract class NumberReader extends ValueReader {
  final PlainNumber plain = new PlainNumber();
  final Convention convention;
  private boolean typed;

  NumberReader(Column column, Slot slot, Spellings spellings, Conventions conventions) {
    super(column, slot, spellings);
    Way declared =
        spellings.decimalComma().map(comma -> comma ? Way.OTHER : Way.USUAL).orElse(null);
    convention = conventions.of(name, Kind.NUMBER, declared);
  }

  @Override
  final boolean readPlainNumber(byte[] bytes, int from, int to) {
    typed = true;
    boolean read = readPlain(bytes, from, to);
    typed = false;
    return read;
  }

  /** Whether {@link #plain} can be taken as it was scanned. A typed zero loses its sign. */
  final boolean isAdmitted() {
    return typed ? !plain.negative || plain.magnitude != 0 : convention.admits(plain);
  }

  @Override
  void readText(String text) {
    NumberText readings = NumberText.of(text);
    // In an English file 1.234 has decimals, and 1,234 in a column of integers has none.
    boolean doubtful = convention.european() || (text.contains(",") && !type.isIntegral());
    BigDecimal number =
        convention.choose(readings.withPoint(), readings.withComma(), text, doubtful);
    if (number != null) {
      add(number, text);
    } else if (readings.withPoint() == null && readings.withComma() == null) {
      throw notOfType(text);
    } else {
      String separator = convention.settled == Way.USUAL ? "'.'" : "','";
      throw bad(text, "is not a number where the decimal_separator is " + separator);
    }
  }

  @Override
  void readTyped(Object value) {
    if (value instanceof Boolean flag && type.isIntegral()) {
      add(flag ? BigDecimal.ONE : BigDecimal.ZERO, value);
      return;
    }
    BigDecimal number = Values.number(value);
    if (number == null) {
      throw notOfType(value);
    }
    add(number, value);
  }

  abstract void add(BigDecimal number, Object written);
}
