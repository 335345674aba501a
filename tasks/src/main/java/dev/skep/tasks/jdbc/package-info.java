/** Other databases, as sources and as targets. */
@NullMarked
package dev.skep.tasks.jdbc;

import org.jspecify.annotations.NullMarked;
