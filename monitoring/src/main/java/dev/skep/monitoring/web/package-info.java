/** The HTTP server and its guards. */
@NullMarked
package dev.skep.monitoring.web;

import org.jspecify.annotations.NullMarked;
