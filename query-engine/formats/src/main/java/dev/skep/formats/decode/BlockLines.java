package dev.skep.formats.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.formats.bytes.ByteSearch;
import dev.skep.formats.value.Padding;

/** The lines of a block, one after another. */
final class BlockLines {
  final byte[] bytes;
  int from;
  int to;
  long number;

  private final ByteSearch search;
  private final int end;
  private int next;

  BlockLines(Block block) {
    bytes = block.bytes;
    search = new ByteSearch(bytes);
    end = block.to;
    next = block.from;
    number = block.firstLine - 1;
  }

  boolean next() {
    if (next >= end) {
      return false;
    }
    from = next;
    to = search.either((byte) '\n', (byte) '\r', from, end);
    next = search.afterLineEnd(to, end);
    number++;
    return true;
  }

  boolean isBlank() {
    return Padding.skip(bytes, from, to) == to;
  }

  String text() {
    return new String(bytes, from, to - from, UTF_8);
  }
}
