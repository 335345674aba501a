@NullMarked
package dev.skep.embedded;

import org.jspecify.annotations.NullMarked;
