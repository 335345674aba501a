package dev.skep.preview;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.Optional;
import java.util.Set;

/** What is known of the stored partitions that a {@link Preview} is compared with. */
public interface Baseline {
  /** Whether a value starts with a year and a month. That is all that tells a script's period. */
  static boolean looksLikeDate(String value) {
    return value.matches("(?s)(19|20)\\d\\d[-/]?\\d\\d.*");
  }

  /** Whether the partition's values name the period that is computed. */
  boolean isOfPeriod(PartitionSpec partition);

  /** Whether a pipeline wrote this version, so that the ledger knows whose rows it holds. */
  default boolean isRecorded(TableName table, PartitionSpec partition, String version) {
    return false;
  }

  /** The partitions that the computed tasks wrote when they last ran for the period. */
  default Set<PartitionSpec> writtenBefore(TableName table) {
    return Set.of();
  }

  /** The version that the period left, if later periods have since built on it or replaced it. */
  default Optional<String> versionOfPeriod(
      TableName table, PartitionSpec partition, String version) {
    return Optional.empty();
  }
}
