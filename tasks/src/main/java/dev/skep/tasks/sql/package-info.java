/** The sql task. */
@NullMarked
package dev.skep.tasks.sql;

import org.jspecify.annotations.NullMarked;
