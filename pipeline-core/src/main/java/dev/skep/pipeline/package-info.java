/** A pipeline as its file declares it. */
@NullMarked
package dev.skep.pipeline;

import org.jspecify.annotations.NullMarked;
