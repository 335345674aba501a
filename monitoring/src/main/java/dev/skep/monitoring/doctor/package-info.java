/** Turns a run's figures into advice. */
@NullMarked
package dev.skep.monitoring.doctor;

import org.jspecify.annotations.NullMarked;
