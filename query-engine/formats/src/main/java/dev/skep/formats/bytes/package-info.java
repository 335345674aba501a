/** Looks at UTF-8 text without making strings of it. */
@NullMarked
package dev.skep.formats.bytes;

import org.jspecify.annotations.NullMarked;
