/** Files to and from Parquet. */
@NullMarked
package dev.skep.formats;

import org.jspecify.annotations.NullMarked;
