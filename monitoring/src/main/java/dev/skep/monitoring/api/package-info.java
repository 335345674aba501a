/** The REST API's resources. */
@NullMarked
package dev.skep.monitoring.api;

import org.jspecify.annotations.NullMarked;
