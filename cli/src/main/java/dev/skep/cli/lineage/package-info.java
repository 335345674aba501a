/** The lineage command. */
@NullMarked
package dev.skep.cli.lineage;

import org.jspecify.annotations.NullMarked;
