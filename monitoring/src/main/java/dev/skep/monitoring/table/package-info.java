/** What the dashboard shows of tables. */
@NullMarked
package dev.skep.monitoring.table;

import org.jspecify.annotations.NullMarked;
