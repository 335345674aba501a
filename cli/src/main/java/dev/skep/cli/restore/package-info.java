@NullMarked
package dev.skep.cli.restore;

import org.jspecify.annotations.NullMarked;
