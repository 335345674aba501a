/** Functions on arrays, maps and structs. */
@NullMarked
package dev.skep.embedded.function.collection;

import org.jspecify.annotations.NullMarked;
