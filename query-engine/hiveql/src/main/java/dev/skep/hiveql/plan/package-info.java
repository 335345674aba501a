/** Typed queries and expressions. */
@NullMarked
package dev.skep.hiveql.plan;

import org.jspecify.annotations.NullMarked;
