/** The rows of Avro's container files. */
@NullMarked
package dev.skep.formats.avro;

import org.jspecify.annotations.NullMarked;
