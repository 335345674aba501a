package dev.skep.formats.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Checks bytes that go into a string column as they are. */
public final class Utf8 {
  private Utf8() {}

  /** Where the first byte that is not UTF-8 stands, or -1. */
  public static int firstInvalid(byte[] bytes, int from, int to) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes, from, to - from);
    // Short, because the decoder is fastest up to the first letter beyond ASCII in each call.
    CharBuffer discarded = CharBuffer.allocate(512);
    CoderResult result;
    do {
      result = decoder.decode(in, discarded.clear(), true);
    } while (result.isOverflow());
    return result.isError() ? in.position() : -1;
  }

  /** JSON's escapes can spell one, and encoding would quietly turn it into a question mark. */
  static boolean hasLoneSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && Character.isBmpCodePoint(text.codePointAt(i++))) {
        return true;
      }
    }
    return false;
  }
}
