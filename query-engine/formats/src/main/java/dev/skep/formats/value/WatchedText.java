package dev.skep.formats.value;

/**
 * Text for a regular expression that calls back on every read. Java's engine can backtrack for
 * years, and its reads are the only place to stop it.
 */
public abstract class WatchedText implements CharSequence {
  private final String text;

  protected WatchedText(String text) {
    this.text = text;
  }

  /** Throws to end the match. */
  protected abstract void beforeRead();

  @Override
  public final char charAt(int index) {
    beforeRead();
    return text.charAt(index);
  }

  @Override
  public final int length() {
    return text.length();
  }

  @Override
  public final CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public final String toString() {
    return text;
  }
}
