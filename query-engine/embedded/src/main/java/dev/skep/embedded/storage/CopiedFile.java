package dev.skep.embedded.storage;

import java.nio.file.Path;
import java.util.OptionalLong;

/** A file that DuckDB wrote. Its rows are known unless it is text. */
record CopiedFile(Path path, OptionalLong rows) {}
