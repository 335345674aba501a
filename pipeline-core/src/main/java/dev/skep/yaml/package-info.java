/** Reads YAML into records, keeping positions and spelling. */
@NullMarked
package dev.skep.yaml;

import org.jspecify.annotations.NullMarked;
