package dev.skep.embedded.format;

import dev.skep.embedded.tableformat.FileBounds;
import java.nio.file.Path;
import java.util.OptionalLong;

/** A file that DuckDB's COPY wrote. The row count is absent for text that was split by size. */
public record CopiedFile(Path path, OptionalLong rows, FileBounds bounds) {}
