/** The client for Spark Connect, over gRPC. */
@NullMarked
package dev.skep.cluster.spark;

import org.jspecify.annotations.NullMarked;
