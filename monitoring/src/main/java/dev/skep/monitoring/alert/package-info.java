/** Alerts by email and webhook. */
@NullMarked
package dev.skep.monitoring.alert;

import org.jspecify.annotations.NullMarked;
