package dev.skep.embedded.query;

import dev.skep.embedded.format.FileFormat;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.embedded.tableformat.DataFile;
import java.util.List;

/** Rough costs of reading, in units of one byte of Parquet. */
final class ScanCost {
  /** Opening a file. */
  static final long FILE = 128 << 10;

  /** How many times longer Java takes to decode a byte than DuckDB does. */
  private static final int JAVA = 3;

  /** The least that Java takes to decode a value, however well it is compressed. */
  private static final int JAVA_VALUE = 4;

  private ScanCost() {}

  /** {@code share} is the fraction of the table's columns that are read. */
  static long of(List<DataFile> files, double share) {
    long cost = 0;
    for (DataFile file : files) {
      FileFormat format = FileFormats.of(file.layout().format());
      long whole = file.bytes();
      if (format.isReadInJava()) {
        long values = file.rows().orElse(0) * file.layout().columns().size();
        whole = Math.max(whole * JAVA, values * JAVA_VALUE);
      }
      cost += FILE + (long) (whole * (format.isColumnar() ? share : 1));
    }
    return cost;
  }
}
