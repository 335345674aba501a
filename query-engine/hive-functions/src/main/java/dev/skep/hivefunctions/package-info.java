/** Runs Hive's function classes. Loaded in its own class loader, on first use. */
@NullMarked
package dev.skep.hivefunctions;

import org.jspecify.annotations.NullMarked;
