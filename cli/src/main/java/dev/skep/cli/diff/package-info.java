/** The command that compares what a run would write with what is stored. */
@NullMarked
package dev.skep.cli.diff;

import org.jspecify.annotations.NullMarked;
