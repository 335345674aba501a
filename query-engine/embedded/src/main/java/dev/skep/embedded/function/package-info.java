/** The built-in functions, one package for each family. */
@NullMarked
package dev.skep.embedded.function;

import org.jspecify.annotations.NullMarked;
