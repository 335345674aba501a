/** What a task type implements, and what it is given. */
@NullMarked
package dev.skep.task;

import org.jspecify.annotations.NullMarked;
