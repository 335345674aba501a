/** What feeds what across a project's pipelines. */
@NullMarked
package dev.skep.lineage;

import org.jspecify.annotations.NullMarked;
