/** Fills in placeholders, and masks the secrets among them. */
@NullMarked
package dev.skep.placeholder;

import org.jspecify.annotations.NullMarked;
