package dev.skep.engine;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.List;
import java.util.OptionalLong;

/**
 * How a transaction changes one partition, in the terms that a rerun needs to undo it.
 *
 * @param before the committed version, whatever was rolled back; {@link #ABSENT} if there was none
 * @param after its new version; {@link #ABSENT} if it is dropped
 * @param wasEmpty whether {@code before} is known to have had no rows
 * @param appends whether the rows of {@code before} stay
 * @param rows the rows that it writes, if they were counted
 * @param files the names of the files that it writes, if the engine knows them
 */
public record PartitionChange(
    TableName table,
    PartitionSpec partition,
    String before,
    String after,
    boolean wasEmpty,
    boolean appends,
    OptionalLong rows,
    List<String> files) {

  /** The version of a partition that does not exist. */
  public static final String ABSENT = "";
}
