/** The doctor command, and alerts for runs from the command line. */
@NullMarked
package dev.skep.cli.monitoring;

import org.jspecify.annotations.NullMarked;
