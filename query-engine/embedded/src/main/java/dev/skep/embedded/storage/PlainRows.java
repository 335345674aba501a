package dev.skep.embedded.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.formats.bytes.EightBytes;
import dev.skep.formats.vector.ColumnBuffer;
import dev.skep.formats.vector.RowBuffer;
import dev.skep.formats.vector.TextReader;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Delimited UTF-8 without escapes, which is most of Hive's text. It finds the ends of all fields
 * first, 64 bytes at a time, and then reads column by column. A nested field stays text.
 */
final class PlainRows implements RowDecoder {
  private final byte delimiter;
  private final byte[] nullText;
  private final List<TextScans.Field> fields;
  private final List<TextReader> readers;

  /** The offsets of the delimiters and line feeds, after that of the byte before the first line. */
  private int[] ends = new int[256];

  /** For each line and one more, the index in {@link #ends} of the end before its first field. */
  private int[] lines = new int[0];

  PlainRows(TextFormat format, List<TextScans.Field> fields, List<TextReader> readers) {
    this.delimiter = format.separator(0);
    this.nullText = format.nullText().getBytes(UTF_8);
    this.fields = fields;
    this.readers = readers;
  }

  static boolean canRead(TextFormat format) {
    return format.serde() == TextFormat.Serde.DELIMITED
        && format.escape().isEmpty()
        && !format.lastColumnTakesRest()
        && format.timestampFormats().isEmpty()
        && format.encoding().equals(UTF_8)
        && IntStream.range(0, 3).map(format::separator).allMatch(b -> b > 0 && b != '\n');
  }

  @Override
  public int decode(byte[] bytes, int from, int to, int most, RowBuffer rows) {
    int count = findEnds(bytes, from, to, most);
    for (int i = 0; i < fields.size(); i++) {
      read(bytes, count, fields.get(i).index(), readers.get(i), rows.column(i));
    }
    rows.endRows(count);
    return ends[lines[count]] + 1;
  }

  /** Returns the number of lines. */
  private int findEnds(byte[] bytes, int from, int to, int most) {
    if (lines.length < most + Long.SIZE + 2) {
      lines = new int[most + Long.SIZE + 2];
    }
    int[] lineStarts = lines;
    ends[0] = from - 1;
    int found = 0;
    int line = 0;
    for (int at = from; at < to && line < most; at += Long.SIZE) {
      if (found + Long.SIZE >= ends.length) {
        ends = Arrays.copyOf(ends, 2 * ends.length);
      }
      int[] offsets = ends;
      long marks = marks(bytes, at) & (-1L >>> Math.max(0, at + Long.SIZE - to));
      for (; marks != 0; marks &= marks - 1) {
        int end = at + Long.numberOfTrailingZeros(marks);
        offsets[++found] = end;
        // Without a branch, which could not be foreseen: the last write for a line is its end.
        lineStarts[line + 1] = found;
        line += ((bytes[end] ^ '\n') - 1) >>> 31;
      }
    }
    return Math.min(line, most);
  }

  /** A bit for each of 64 bytes, set where a field ends. */
  private long marks(byte[] bytes, int from) {
    long marks = 0;
    for (int offset = 0; offset < Long.SIZE; offset += Long.BYTES) {
      long word = EightBytes.at(bytes, from + offset);
      marks |=
          EightBytes.bits(
                  EightBytes.matches(word, delimiter) | EightBytes.matches(word, (byte) '\n'))
              << offset;
    }
    return marks;
  }

  private void read(byte[] bytes, int count, int field, TextReader reader, ColumnBuffer column) {
    int[] offsets = ends;
    int[] lineStarts = lines;
    int nullLength = nullText.length;
    byte nullStart = nullLength == 0 ? 0 : nullText[0];
    for (int line = 0; line < count; line++) {
      int before = lineStarts[line] + field;
      if (before >= lineStarts[line + 1]) {
        column.addNull();
        continue;
      }
      int from = offsets[before] + 1;
      int to = offsets[before + 1];
      if ((bytes[from] == nullStart || nullLength == 0)
          && EightBytes.equal(nullText, bytes, from, to)) {
        column.addNull();
      } else {
        reader.read(bytes, from, to, column);
      }
    }
  }
}
