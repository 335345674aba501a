/** Engines of the type auto, which hand large tasks from the embedded engine to a cluster. */
@NullMarked
package dev.skep.auto;

import org.jspecify.annotations.NullMarked;
