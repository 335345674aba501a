/** The record of runs and attempts, in the store. */
@NullMarked
package dev.skep.ledger;

import org.jspecify.annotations.NullMarked;
