/** The {@code ingest} task. */
@NullMarked
package dev.skep.tasks.ingest;

import org.jspecify.annotations.NullMarked;
