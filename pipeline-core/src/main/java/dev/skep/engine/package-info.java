/** What a query engine offers to tasks. */
@NullMarked
package dev.skep.engine;

import org.jspecify.annotations.NullMarked;
