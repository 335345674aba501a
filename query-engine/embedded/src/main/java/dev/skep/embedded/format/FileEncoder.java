package dev.skep.embedded.format;

import dev.skep.embedded.tableformat.FileNote;
import dev.skep.embedded.tableformat.StagedFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Writes one table's files. DuckDB copies the rows into a file, and Java finishes that file if
 * needed.
 */
public interface FileEncoder {
  /** What to copy, as a select list over the columns of a {@link CompiledQuery}. */
  String selectList();

  /** COPY's options. */
  String options();

  /** Whether DuckDB copies the rows into an {@link Interchange} file. */
  boolean copiesInterchange();

  /** The extension of the table's files, if DuckDB's copy needs no finishing. */
  default Optional<String> finishedExtension() {
    return Optional.empty();
  }

  /** Whether any {@link Interchange} file with the table's columns will do as the table's file. */
  default boolean acceptsInterchangeFiles() {
    return false;
  }

  /** {@code stem} is the file's name before any extension. */
  record Draft(CopiedFile copied, String stem) {
    /** The finished file, which has the copy's rows and exactly the table's columns. */
    public StagedFile staged(Path file, String extension) {
      return new StagedFile(
          file, stem + extension, copied.rows(), FileNote.INSERTED.with(copied.bounds()));
    }
  }

  /** Turns DuckDB's copies into the table's files, in the same order. */
  List<StagedFile> finish(List<Draft> drafts);
}
