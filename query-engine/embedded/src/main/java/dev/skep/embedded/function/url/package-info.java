/** Functions on URLs. */
@NullMarked
package dev.skep.embedded.function.url;

import org.jspecify.annotations.NullMarked;
