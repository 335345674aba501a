/** Looks at what an ORC file's timestamps hold. */
@NullMarked
package dev.skep.hadoop.times;

import org.jspecify.annotations.NullMarked;
