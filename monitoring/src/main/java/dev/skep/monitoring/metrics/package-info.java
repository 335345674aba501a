/** Meters, read from the ledger. */
@NullMarked
package dev.skep.monitoring.metrics;

import org.jspecify.annotations.NullMarked;
