package dev.skep.formats;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The kinds of file that Skep takes in and gives out. */
public enum FileFormat {
  CSV("csv", "psv"),
  TSV("tsv", "tab"),
  JSON("json"),
  JSONL("jsonl", "ndjson"),
  PARQUET("parquet", "parq"),
  ORC("orc"),
  XLSX("xlsx", "xlsm");

  private final String extensions;

  FileFormat(String... extensions) {
    this.extensions = String.join("|", extensions);
  }

  /** What a file's name says, before the ending of any compression. */
  public static Optional<FileFormat> ofName(String fileName) {
    String name = Compression.withoutEnding(fileName).toLowerCase(Locale.ROOT);
    String extension = name.substring(name.lastIndexOf('.') + 1);
    for (FileFormat format : values()) {
      if (name.contains(".") && List.of(format.extensions.split("\\|")).contains(extension)) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }

  public boolean isText() {
    return this == CSV || this == TSV || this == JSON || this == JSONL;
  }
}
