/** Engines that lie over the tables of another: a trial environment, and the preview of a run. */
@NullMarked
package dev.skep.preview;

import org.jspecify.annotations.NullMarked;
