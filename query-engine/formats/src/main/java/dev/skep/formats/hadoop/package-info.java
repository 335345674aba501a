/** What the {@code skep-hadoop} extension provides, in types that load no Hadoop class. */
@NullMarked
package dev.skep.formats.hadoop;

import org.jspecify.annotations.NullMarked;
