package dev.skep.monitoring.doctor;

import dev.skep.engine.Activity;
import dev.skep.hiveql.TableName;
import dev.skep.yaml.ByteSize;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Many small files in one partition, or many small partitions. */
final class SmallFiles implements Rule {
  private static final String RULE = "small_files";
  private static final int MANY_FILES = 10;
  private static final int MANY_PARTITIONS = 50;

  /** Hive's hive.merge.smallfiles.avgsize. */
  private static final long SMALL_FILE_BYTES = 16_000_000;

  private static final long SMALL_PARTITION_BYTES = 1 << 20;

  @Override
  public List<Advice> examine(Evidence evidence) {
    List<Advice> advice = new ArrayList<>();
    evidence
        .writes()
        .forEach(
            (table, writes) ->
                files(table, writes, evidence)
                    .or(() -> partitions(table, writes, evidence))
                    .ifPresent(advice::add));
    return advice;
  }

  private static Optional<Advice> files(
      TableName table, List<Activity.Write> writes, Evidence evidence) {
    Activity.Write most = Collections.max(writes, Comparator.comparingInt(Activity.Write::files));
    String place = (table + " " + most.partition().path()).strip();
    if (areSmall(most.files(), most.bytes())) {
      return Optional.of(
          evidence.advise(
              RULE,
              "It wrote %d files of about %s to %s."
                  .formatted(most.files(), new ByteSize(most.bytes() / most.files()), place),
              "Set 'mapreduce.job.reduces' to -1, raise 'hive.exec.reducers.bytes.per.reducer', or give the table fewer buckets."));
    }
    if (most.replacedRows() || evidence.tables().unchanged(table, List.of(most)).isEmpty()) {
      return Optional.empty();
    }
    List<Long> sizes =
        evidence
            .tables()
            .fileSizes(table, List.of(most.partition()))
            .getOrDefault(most.partition(), List.of());
    long bytes = sizes.stream().mapToLong(Long::longValue).sum();
    return areSmall(sizes.size(), bytes)
        ? Optional.of(
            evidence.advise(
                RULE,
                "Appends have left %d files of about %s in %s."
                    .formatted(sizes.size(), new ByteSize(bytes / sizes.size()), place),
                "Write with INSERT OVERWRITE to a partition for each period, in place of INSERT INTO."))
        : Optional.empty();
  }

  private static boolean areSmall(int files, long bytes) {
    return files >= MANY_FILES && bytes / files < SMALL_FILE_BYTES;
  }

  private static Optional<Advice> partitions(
      TableName table, List<Activity.Write> writes, Evidence evidence) {
    long each = writes.stream().mapToLong(Activity.Write::bytes).sum() / writes.size();
    if (writes.size() < MANY_PARTITIONS || each == 0 || each >= SMALL_PARTITION_BYTES) {
      return Optional.empty();
    }
    return Optional.of(
        evidence.advise(
            RULE,
            "It wrote %s partitions of about %s to %s."
                .formatted(Evidence.count(writes.size()), new ByteSize(each), table),
            Remedy.SMALL_PARTITIONS.of(
                evidence, String.join(", ", writes.get(0).partition().values().keySet()))));
  }
}
