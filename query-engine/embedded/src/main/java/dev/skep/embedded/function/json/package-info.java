/** Functions on JSON text. */
@NullMarked
package dev.skep.embedded.function.json;

import org.jspecify.annotations.NullMarked;
