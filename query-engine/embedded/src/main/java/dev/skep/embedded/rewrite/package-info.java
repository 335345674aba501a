/** Applies UPDATE, DELETE and MERGE to tables whose files can only be replaced whole. */
@NullMarked
package dev.skep.embedded.rewrite;

import org.jspecify.annotations.NullMarked;
