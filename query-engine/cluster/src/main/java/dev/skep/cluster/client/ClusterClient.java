package dev.skep.cluster.client;

import java.util.Optional;

/** An extension's entry point. */
public interface ClusterClient {
  /**
   * Where a cluster is, and who asks.
   *
   * @param ui Spark's web UI, if the settings name it
   */
  record Address(
      String url, Optional<String> user, Optional<String> password, Optional<String> ui) {}

  /** Opens a session of its own on the cluster. */
  Connection connect(Address address);
}
