/** Numbers and their text by Hive's rules, in Java, for casts and text files alike. */
@NullMarked
package dev.skep.embedded.expression.text;

import org.jspecify.annotations.NullMarked;
