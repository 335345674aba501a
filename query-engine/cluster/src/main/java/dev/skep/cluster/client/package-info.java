/** What the cluster engines need of a client, which an extension provides. */
@NullMarked
package dev.skep.cluster.client;

import org.jspecify.annotations.NullMarked;
