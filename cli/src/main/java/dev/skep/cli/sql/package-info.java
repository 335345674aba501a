/** The sql command: scripts, the shell and their output. */
@NullMarked
package dev.skep.cli.sql;

import org.jspecify.annotations.NullMarked;
