/** Dispatches statements, and runs those that define or describe. */
@NullMarked
package dev.skep.embedded.statement;

import org.jspecify.annotations.NullMarked;
