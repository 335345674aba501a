package dev.skep.formats.remote;

/** A part of a file. */
public record ByteRange(long offset, long length) {
  static ByteRange between(long offset, long end) {
    return new ByteRange(offset, end - offset);
  }

  public long end() {
    return offset + length;
  }
}
