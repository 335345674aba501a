/** Carries out, finishes and undoes planned commits on a metastore, and keeps their record. */
@NullMarked
package dev.skep.embedded.metastore.commit;

import org.jspecify.annotations.NullMarked;
