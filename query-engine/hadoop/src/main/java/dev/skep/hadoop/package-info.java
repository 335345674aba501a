/** ORC and Hadoop's file systems, behind the interfaces of {@code dev.skep.formats.hadoop}. */
@NullMarked
package dev.skep.hadoop;

import org.jspecify.annotations.NullMarked;
