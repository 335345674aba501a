package dev.skep.formats.value;

import static dev.skep.formats.bytes.EightBytes.spells;

import dev.skep.formats.vector.Slot;
import dev.skep.hiveql.Column;
import java.util.Locale;

final class BooleanReader extends ValueReader {
  BooleanReader(Column column, Slot slot, Spellings spellings) {
    super(column, slot, spellings);
  }

  @Override
  boolean readPlain(byte[] bytes, int from, int to) {
    boolean value = spells(bytes, from, to, "true");
    if (!value && !spells(bytes, from, to, "false")) {
      return false;
    }
    slot.addLong(value ? 1 : 0);
    return true;
  }

  @Override
  void readText(String text) {
    switch (NumberText.ascii(text).toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1", "1.0" -> slot.addLong(1);
      case "false", "f", "no", "n", "0", "0.0" -> slot.addLong(0);
      default -> throw notOfType(text);
    }
  }

  @Override
  void readTyped(Object value) {
    readText(Values.text(value));
  }
}
