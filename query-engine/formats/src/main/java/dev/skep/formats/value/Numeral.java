package dev.skep.formats.value;

/** A number as JSON spells it, so that {@code 1.10} is still {@code 1.10} in a string column. */
public record Numeral(String text) {
  @Override
  public String toString() {
    return text;
  }
}
