package dev.skep.formats.convert;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.skep.bytes.TextBuffer;
import dev.skep.duckdb.vector.Slot;

/** Builds a nested value as the JSON of its {@link dev.skep.duckdb.sql.PlainShape}. */
final class PlainJson implements Slot {
  private final TextBuffer text = new TextBuffer();

  void reset() {
    text.setLength(0);
  }

  void put(char punctuation) {
    text.addAscii(punctuation);
  }

  void put(byte[] markup) {
    text.add(markup);
  }

  /** Hands the value over as text. */
  void moveTo(Slot column) {
    column.addText(text.bytes(), 0, text.length());
  }

  @Override
  public void addNull() {
    text.add("null");
  }

  @Override
  public void addLong(long value) {
    text.addNumber(value, 0);
  }

  @Override
  public void addDouble(double value) {
    text.add(NumberOutput.toString(value, true));
  }

  @Override
  public void addText(byte[] bytes, int from, int to) {
    text.addJsonString(bytes, from, to);
  }
}
