/** Reads single values as people spell them, exactly or not at all. */
@NullMarked
package dev.skep.formats.value;

import org.jspecify.annotations.NullMarked;
