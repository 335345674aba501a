/** A new installation's first start, and a new project's files. */
@NullMarked
package dev.skep.cli.install;

import org.jspecify.annotations.NullMarked;
