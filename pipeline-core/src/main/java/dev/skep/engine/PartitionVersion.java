package dev.skep.engine;

import dev.skep.hiveql.PartitionSpec;

/**
 * A partition as a transaction sees it.
 *
 * @param version changes whenever its rows do, and returns when they are restored
 * @param author who wrote last
 */
public record PartitionVersion(PartitionSpec spec, String version, Author author) {}
