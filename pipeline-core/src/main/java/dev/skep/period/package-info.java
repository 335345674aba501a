/** Hours, days and months, and their names as partitions. */
@NullMarked
package dev.skep.period;

import org.jspecify.annotations.NullMarked;
