/** The skep command, and what all its subcommands share. */
@NullMarked
package dev.skep.cli;

import org.jspecify.annotations.NullMarked;
