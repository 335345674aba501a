/** Functions on dates, timestamps and intervals. */
@NullMarked
package dev.skep.embedded.function.datetime;

import org.jspecify.annotations.NullMarked;
