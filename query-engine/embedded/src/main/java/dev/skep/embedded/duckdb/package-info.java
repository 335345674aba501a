@NullMarked
package dev.skep.embedded.duckdb;

import org.jspecify.annotations.NullMarked;
