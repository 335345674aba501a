/** Unit tests of pipelines. */
@NullMarked
package dev.skep.trial;

import org.jspecify.annotations.NullMarked;
