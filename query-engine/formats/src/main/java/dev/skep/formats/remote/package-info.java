/** Reads files on HDFS and S3 by range: in parallel, ahead of need, and through a local cache. */
@NullMarked
package dev.skep.formats.remote;

import org.jspecify.annotations.NullMarked;
