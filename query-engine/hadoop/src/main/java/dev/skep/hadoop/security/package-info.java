/** Gives Hadoop's clients their Kerberos identity. */
@NullMarked
package dev.skep.hadoop.security;

import org.jspecify.annotations.NullMarked;
