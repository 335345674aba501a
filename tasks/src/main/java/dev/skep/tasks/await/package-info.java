/** The wait task. */
@NullMarked
package dev.skep.tasks.await;

import org.jspecify.annotations.NullMarked;
