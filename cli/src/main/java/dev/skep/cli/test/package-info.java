/** The test command. */
@NullMarked
package dev.skep.cli.test;

import org.jspecify.annotations.NullMarked;
