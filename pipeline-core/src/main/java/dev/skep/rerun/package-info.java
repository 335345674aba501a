/**
 * Makes a rerun give what a fresh backfill would: it takes back what the task wrote before, and
 * replays the periods that were built on that.
 */
@NullMarked
package dev.skep.rerun;

import org.jspecify.annotations.NullMarked;
