/** What a pipeline's tasks touch in one period, and their order. */
@NullMarked
package dev.skep.plan;

import org.jspecify.annotations.NullMarked;
