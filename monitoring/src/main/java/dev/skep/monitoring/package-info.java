/** The part of the server that shows and tells what pipelines do. */
@NullMarked
package dev.skep.monitoring;

import org.jspecify.annotations.NullMarked;
