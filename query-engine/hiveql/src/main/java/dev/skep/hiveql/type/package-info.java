/** Hive's types and the rules between them. */
@NullMarked
package dev.skep.hiveql.type;

import org.jspecify.annotations.NullMarked;
