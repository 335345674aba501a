package dev.skep.embedded.format;

import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.tableformat.StagedFile;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

/**
 * A file, and the file that results from reading its rows as a table's and writing them in order.
 *
 * @param leftOut tells, by their places in the original, the rows that were not copied
 * @param wholeCopy makes a copy that has those rows too
 */
public record FileCopy(
    TableDefinition table,
    ScannedFile original,
    StagedFile copy,
    LongPredicate leftOut,
    Supplier<StagedFile> wholeCopy) {}
