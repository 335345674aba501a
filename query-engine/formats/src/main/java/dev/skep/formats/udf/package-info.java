/** How the engine runs functions that are written against Hive's Java interfaces. */
@NullMarked
package dev.skep.formats.udf;

import org.jspecify.annotations.NullMarked;
