package dev.skep.formats.workbook;

import dev.skep.formats.FormatException;

/** Counts what a workbook keeps in memory, to refuse it before the heap is full. */
final class HeldValues {
  /** About what an object and a reference to it take. */
  private static final int VALUE_BYTES = 48;

  /** Other tasks share the heap. */
  private final long limit = Runtime.getRuntime().maxMemory() / 2;

  private final String name;
  private long bytes;

  HeldValues(String name) {
    this.name = name;
  }

  void add(int moreBytes) {
    bytes += VALUE_BYTES + moreBytes;
    if (bytes > limit) {
      throw new FormatException(
          name,
          "The workbook needs more than %d MB, which is half of Java's heap. Save it as CSV."
              .formatted(limit >> 20));
    }
  }
}
