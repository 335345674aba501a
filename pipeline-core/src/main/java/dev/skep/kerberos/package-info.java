/** Logs in to Kerberos, for the metastore, HDFS and HiveServer2. */
@NullMarked
package dev.skep.kerberos;

import org.jspecify.annotations.NullMarked;
