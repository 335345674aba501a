/** What S3 offers beyond a file system: reads of one version, and uploads that are shown later. */
@NullMarked
package dev.skep.hadoop.s3;

import org.jspecify.annotations.NullMarked;
