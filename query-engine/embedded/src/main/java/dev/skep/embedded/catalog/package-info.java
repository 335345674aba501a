@NullMarked
package dev.skep.embedded.catalog;

import org.jspecify.annotations.NullMarked;
