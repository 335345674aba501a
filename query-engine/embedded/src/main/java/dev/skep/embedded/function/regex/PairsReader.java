package dev.skep.embedded.function.regex;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.bytes.EightBytes;
import dev.skep.bytes.TextBuffer;
import dev.skep.duckdb.vector.Slot;
import dev.skep.duckdb.vector.TextFunction;
import dev.skep.duckdb.vector.TextReader;
import dev.skep.embedded.resolution.CallSite;
import dev.skep.hiveql.HiveType.Primitive;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * str_to_map with plain delimiters. It gives a JSON object, because DuckDB casts one to a map seven
 * times as fast as it builds a map from entries. That cast does not look for repeated keys.
 */
final class PairsReader implements TextReader {
  /** A variant is the first delimiter's length, a space, and both delimiters. */
  private static final TextFunction FUNCTION =
      new TextFunction("skep_pairs", Primitive.STRING, PairsReader::new);

  private final byte[] between;
  private final byte[] within;
  private final TextBuffer json = new TextBuffer();

  private PairsReader(String variant) {
    int start = variant.indexOf(' ') + 1;
    int end = start + Integer.parseInt(variant, 0, start - 1, 10);
    between = variant.substring(start, end).getBytes(UTF_8);
    within = variant.substring(end).getBytes(UTF_8);
  }

  /** A template over the text. Neither delimiter may be empty. */
  static String template(CallSite call, String between, String within) {
    call.executor().define(FUNCTION);
    String json = FUNCTION.sql(between.length() + " " + between + within, "{0}");
    return "CAST(CAST(coalesce(" + json + ", '{}') AS JSON) AS MAP(VARCHAR, VARCHAR))";
  }

  @Override
  public void read(byte[] bytes, int from, int to, Slot result) {
    json.setLength(0);
    json.addAscii('{');
    for (Map.Entry<ByteBuffer, @Nullable ByteBuffer> pair : pairs(bytes, from, to).entrySet()) {
      if (json.length() > 1) {
        json.addAscii(',');
      }
      add(pair.getKey());
      json.addAscii(':');
      add(pair.getValue());
    }
    json.addAscii('}');
    result.addText(json.bytes(), 0, json.length());
  }

  private void add(@Nullable ByteBuffer text) {
    if (text == null) {
      json.add("null");
    } else {
      int offset = text.arrayOffset();
      json.addJsonString(text.array(), offset + text.position(), offset + text.limit());
    }
  }

  /** As Java's split does, this drops empty pairs at the end, unless the whole text is empty. */
  private Map<ByteBuffer, @Nullable ByteBuffer> pairs(byte[] bytes, int from, int to) {
    Map<ByteBuffer, @Nullable ByteBuffer> pairs = new LinkedHashMap<>();
    boolean afterEmpty = false;
    for (int start = from, end; start <= to; start = end + between.length) {
      end = find(between, bytes, start, to);
      if (start == end && from < to) {
        afterEmpty = true;
        continue;
      } else if (afterEmpty) {
        pairs.put(ByteBuffer.allocate(0), null);
        afterEmpty = false;
      }
      int keyEnd = find(within, bytes, start, end);
      int value = keyEnd + within.length;
      pairs.put(
          ByteBuffer.wrap(bytes, start, keyEnd - start),
          keyEnd == end ? null : ByteBuffer.wrap(bytes, value, end - value));
    }
    return pairs;
  }

  /** Where the delimiter first starts, or {@code to}. */
  private static int find(byte[] delimiter, byte[] bytes, int from, int to) {
    for (int at = from; at <= to - delimiter.length; at++) {
      if (bytes[at] == delimiter[0]
          && EightBytes.equal(delimiter, bytes, at, at + delimiter.length)) {
        return at;
      }
    }
    return to;
  }
}
