package dev.skep.formats.value;

/** A value of a source that has no types, such as XML. Unlike a String, it may well be a number. */
public record UntypedText(String text) {
  @Override
  public String toString() {
    return text;
  }
}
