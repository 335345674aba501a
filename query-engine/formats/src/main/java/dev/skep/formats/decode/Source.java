package dev.skep.formats.decode;

import dev.skep.formats.Rows;
import java.nio.file.Path;

/** Something to decode. */
public sealed interface Source {
  /** As messages and rejects show it. */
  String name();

  /** A local file, or a local copy of one. The name's ending may tell the format. */
  record File(String name, Path path) implements Source {}

  /** A query's result. Its rows' numbers stand in for lines. */
  record Query(String name, Rows rows) implements Source {}
}
