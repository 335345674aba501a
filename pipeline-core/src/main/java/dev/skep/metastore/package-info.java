/** How to reach a Hive metastore, which the settings and the embedded engine share. */
@NullMarked
package dev.skep.metastore;

import org.jspecify.annotations.NullMarked;
