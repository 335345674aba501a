package dev.skep.metastore;

import dev.skep.kerberos.KerberosLogin;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What the settings say about a Hive metastore that is the embedded engine's catalog.
 *
 * @param servers each with a host and a port. The first that answers is used
 * @param principal the metastore's own, in which {@code _HOST} stands for a server's name
 * @param grace how long a replaced partition's folder stays as it was, for queries that are
 *     starting
 * @param ownWarehouse whether the settings say where new tables go
 */
public record MetastoreSettings(
    List<URI> servers,
    Optional<KerberosLogin> kerberos,
    String principal,
    Duration grace,
    boolean ownWarehouse) {}
