package dev.skep.embedded.storage;

import dev.skep.embedded.catalog.DataFile;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** What the catalog keeps with a file, as words, to spare its readers a look inside. */
public final class FileNote {
  /** Skep wrote the rows, so the file has exactly the columns of its layout. */
  public static final String INSERTED = "inserted";

  private FileNote() {}

  static boolean isInserted(DataFile file) {
    return has(file, INSERTED);
  }

  static String of(LineEnds ends) {
    return ends.name().toLowerCase(Locale.ROOT);
  }

  static Optional<LineEnds> lineEnds(DataFile file) {
    for (LineEnds ends : LineEnds.values()) {
      if (has(file, of(ends))) {
        return Optional.of(ends);
      }
    }
    return Optional.empty();
  }

  private static boolean has(DataFile file, String word) {
    return Arrays.asList(file.note().split(" ")).contains(word);
  }
}
