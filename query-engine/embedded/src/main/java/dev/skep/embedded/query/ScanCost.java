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

  private ScanCost() {}

  /** {@code share} is the fraction of the table's columns that are read. */
  static long of(List<DataFile> files, double share) {
    long cost = 0;
    for (DataFile file : files) {
      FileFormat format = FileFormats.of(file.layout().format());
      double bytes = file.bytes() * (format.isColumnar() ? share : 1);
      cost += FILE + (long) (bytes * (format.isReadInJava() ? JAVA : 1));
    }
    return cost;
  }
}
