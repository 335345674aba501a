/** Functions that give rows. */
@NullMarked
package dev.skep.embedded.function.table;

import org.jspecify.annotations.NullMarked;
