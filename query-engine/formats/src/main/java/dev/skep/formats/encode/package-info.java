/** The encoders: Parquet in, the files that other programs and people read out. */
@NullMarked
package dev.skep.formats.encode;

import org.jspecify.annotations.NullMarked;
