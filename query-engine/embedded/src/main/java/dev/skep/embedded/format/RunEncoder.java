package dev.skep.embedded.format;

import java.nio.file.Path;
import java.util.List;

/**
 * An encoder that takes the rows of many files from one scan, which spares each file an {@link
 * Interchange} file and a query. Its {@link #finish} accepts the files that it has made this way.
 */
public interface RunEncoder extends FileEncoder {
  /** The column that numbers a relation's rows in order. */
  String ROW = "skep:row";

  /** Consecutive rows that make one file, whose name will start with {@code stem}. */
  record Run(long rows, Path stem) {}

  /**
   * Writes a file for each run, and returns them in the same order.
   *
   * @param relation what to put after FROM on any connection: {@link #selectList} and {@link #ROW}
   * @param firstRow where the first run starts; each other starts where the one before it ends
   */
  List<Path> encode(String relation, long firstRow, List<Run> runs);
}
