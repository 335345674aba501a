/** Unit tests of pipelines. */
@NullMarked
package dev.skep.pipelinetest;

import org.jspecify.annotations.NullMarked;
