/** Resolves a tree's names, and gives its typed plan. */
@NullMarked
package dev.skep.hiveql.analysis;

import org.jspecify.annotations.NullMarked;
