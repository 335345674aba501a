@NullMarked
package dev.skep.embedded.commit;

import org.jspecify.annotations.NullMarked;
