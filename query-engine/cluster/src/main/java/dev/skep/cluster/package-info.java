/** The engines that run HiveQL on HiveServer2 and on Spark. */
@NullMarked
package dev.skep.cluster;

import org.jspecify.annotations.NullMarked;
