/** HiveQL text to its tree. */
@NullMarked
package dev.skep.hiveql.parser;

import org.jspecify.annotations.NullMarked;
