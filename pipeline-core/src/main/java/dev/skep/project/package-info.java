/** A project folder and its settings. */
@NullMarked
package dev.skep.project;

import org.jspecify.annotations.NullMarked;
