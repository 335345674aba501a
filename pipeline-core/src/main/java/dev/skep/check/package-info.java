/** Checks on a task's staged result. */
@NullMarked
package dev.skep.check;

import org.jspecify.annotations.NullMarked;
