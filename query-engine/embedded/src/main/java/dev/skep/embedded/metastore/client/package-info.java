/** The metastore's Thrift protocol, in the calls that releases 2.3 to 4.0 share. */
@NullMarked
package dev.skep.embedded.metastore.client;

import org.jspecify.annotations.NullMarked;
