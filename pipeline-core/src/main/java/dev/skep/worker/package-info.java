/** The process that runs the server's attempts. */
@NullMarked
package dev.skep.worker;

import org.jspecify.annotations.NullMarked;
