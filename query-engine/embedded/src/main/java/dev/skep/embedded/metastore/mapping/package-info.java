/** Converts between the metastore's objects and Skep's definitions. */
@NullMarked
package dev.skep.embedded.metastore.mapping;

import org.jspecify.annotations.NullMarked;
