package dev.skep.embedded.format.serde;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A SequenceFile or an RCFile has a random mark in its header, and repeats it between blocks. */
final class SyncMarks {
  private static final int BYTES = 16;

  /** Two random marks share more bytes than this about once in a billion times. */
  private static final int MOST_SHARED = 4;

  private SyncMarks() {}

  /**
   * Whether two files are the same apart from their marks. The first difference shows both marks.
   */
  static boolean areTheOnlyDifference(Path one, Path other) throws IOException {
    if (Files.size(one) != Files.size(other)) {
      return false;
    }
    try (InputStream left = new BufferedInputStream(Files.newInputStream(one));
        InputStream right = new BufferedInputStream(Files.newInputStream(other))) {
      byte[] marks = null;
      for (int next = left.read(); next >= 0; next = left.read()) {
        int first = next ^ right.read();
        if (first != 0) {
          byte[] difference = new byte[BYTES];
          int differing = 0;
          for (int i = 0; i < BYTES; i++) {
            difference[i] = (byte) (i == 0 ? first : left.read() ^ right.read());
            differing += difference[i] == 0 ? 0 : 1;
          }
          if (marks == null ? differing < BYTES - MOST_SHARED : !Arrays.equals(marks, difference)) {
            return false;
          }
          marks = difference;
        }
      }
      return true;
    }
  }
}
