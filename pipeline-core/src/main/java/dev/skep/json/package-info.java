/** The JSON that commands and the API print. */
@NullMarked
package dev.skep.json;

import org.jspecify.annotations.NullMarked;
