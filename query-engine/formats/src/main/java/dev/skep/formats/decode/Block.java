package dev.skep.formats.decode;

import dev.skep.formats.bytes.ByteSearch;

/** Consecutive whole records of a text file, as UTF-8 that has not been checked yet. */
final class Block {
  final byte[] bytes;
  final int from;
  final int to;
  final long firstLine;

  /** Whether the file ends with it. */
  final boolean last;

  Block(byte[] bytes, int from, int to, long firstLine, boolean last) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
    this.firstLine = firstLine;
    this.last = last;
  }

  long lineAt(int offset) {
    return firstLine + new ByteSearch(bytes).countLineEnds(from, offset);
  }
}
