/** A warehouse whose catalog is a Hive metastore, which other engines use at the same time. */
@NullMarked
package dev.skep.embedded.metastore;

import org.jspecify.annotations.NullMarked;
