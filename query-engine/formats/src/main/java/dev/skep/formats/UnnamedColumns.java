package dev.skep.formats;

import java.util.List;
import java.util.stream.IntStream;

/** The stand-ins that writers give columns in place of names, which can only match by position. */
public final class UnnamedColumns {
  private UnnamedColumns() {}

  /** Whether they are Hive's {@code _col0}, {@code _col1} and so on, or Spark's {@code _c0}. */
  public static boolean are(List<String> names) {
    return !names.isEmpty() && (countFrom0("_col", names) || countFrom0("_c", names));
  }

  private static boolean countFrom0(String prefix, List<String> names) {
    return IntStream.range(0, names.size()).allMatch(i -> names.get(i).equals(prefix + i));
  }
}
