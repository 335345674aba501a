/** Files wherever they are: on this machine, on a server, or in an archive. */
@NullMarked
package dev.skep.tasks.source;

import org.jspecify.annotations.NullMarked;
