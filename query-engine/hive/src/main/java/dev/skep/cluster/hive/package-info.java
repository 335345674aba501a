/** The client for HiveServer2, over JDBC. */
@NullMarked
package dev.skep.cluster.hive;

import org.jspecify.annotations.NullMarked;
