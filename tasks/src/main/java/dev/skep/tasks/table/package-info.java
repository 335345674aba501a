/** How tasks read a period and write their table. */
@NullMarked
package dev.skep.tasks.table;

import org.jspecify.annotations.NullMarked;
