package dev.skep.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;

/**
 * UTF-8 text that is being put together. A value is added as it is, and mended afterwards in the
 * rare case that it {@link #holdsAny holds} a byte that needs quotes or an escape.
 */
public final class TextBuffer {
  private byte[] bytes = new byte[1 << 10];
  private int length;

  /** A set of bytes for {@link #holdsAny}: the first byte of each of these characters. */
  public static boolean[] firstBytes(String characters) {
    boolean[] set = new boolean[1 << Byte.SIZE];
    characters
        .codePoints()
        .forEach(c -> set[Character.toString(c).getBytes(UTF_8)[0] & 0xFF] = true);
    return set;
  }

  /** The text is at its start. Adding may replace the array. */
  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return length;
  }

  /** Cuts the text, or takes in what has been written to the array from {@link #reserve}. */
  public void setLength(int newLength) {
    length = newLength;
  }

  /** Returns the array, with room for this many bytes after the text. */
  public byte[] reserve(int count) {
    if (count > bytes.length - length) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(length, count), 2 * bytes.length));
    }
    return bytes;
  }

  public void addAscii(char c) {
    reserve(1)[length++] = (byte) c;
  }

  public void add(byte[] text) {
    if (text.length == 1) {
      reserve(1)[length++] = text[0];
    } else {
      add(text, 0, text.length);
    }
  }

  public void add(String text) {
    add(text.getBytes(UTF_8));
  }

  /** Adds UTF-8 text as a JSON string, with its quotes. */
  public void addJsonString(byte[] text, int from, int to) {
    addAscii('"');
    int plain = from;
    for (int at = from; at < to; at++) {
      if (text[at] == '"' || text[at] == '\\' || (text[at] >= 0 && text[at] < ' ')) {
        add(text, plain, at);
        add("\\u00" + HexFormat.of().toHexDigits(text[at]));
        plain = at + 1;
      }
    }
    add(text, plain, to);
    addAscii('"');
  }

  private void add(byte[] text, int from, int to) {
    System.arraycopy(text, from, reserve(to - from), length, to - from);
    length += to - from;
  }

  /** Adds a number whose last {@code scale} digits follow the point. */
  public void addNumber(long unscaled, int scale) {
    length = Digits.write(unscaled, scale, reserve(Digits.WRITTEN_BYTES), length);
  }

  /** Whether the text from an offset on has a byte of the set. */
  public boolean holdsAny(int from, boolean[] set) {
    for (int at = from; at < length; at++) {
      if (set[bytes[at] & 0xFF]) {
        return true;
      }
    }
    return false;
  }

  /** Removes and returns the text from an offset on. */
  public String cut(int from) {
    String tail = new String(bytes, from, length - from, UTF_8);
    length = from;
    return tail;
  }

  /** Puts the text from an offset on in quotes, and doubles each quote within it. */
  public void enclose(int from, char quote) {
    int added = 2;
    for (int at = from; at < length; at++) {
      added += bytes[at] == quote ? 1 : 0;
    }
    reserve(added);
    int to = length + added;
    bytes[--to] = (byte) quote;
    for (int at = length - 1; at >= from; at--) {
      byte moved = bytes[at];
      bytes[--to] = moved;
      if (moved == quote) {
        bytes[--to] = moved;
      }
    }
    bytes[from] = (byte) quote;
    length += added;
  }
}
