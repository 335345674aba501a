/** The commands that run, schedule and report on pipelines. */
@NullMarked
package dev.skep.cli.pipeline;

import org.jspecify.annotations.NullMarked;
