@NullMarked
package dev.skep.store;

import org.jspecify.annotations.NullMarked;
