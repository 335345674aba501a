package dev.skep.ledger;

import dev.skep.digest.TextHash;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.ledger.entry.LedgerSql;
import dev.skep.ledger.entry.RecordedWrite;
import dev.skep.ledger.entry.TaskPeriod;
import dev.skep.plan.Span;
import dev.skep.store.StoredJson;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Every write that a task has committed. These rows never expire. Lists are oldest first. */
public record Writes(LedgerSql sql) {
  private static final String INSERT =
      "INSERT INTO ledger_write (pipeline, period_key, task, dt, period_start, period_end, variant,"
          + " attempt_id, definition, target, name, partition_hash, partition_path, kind,"
          + " version_before, was_empty, version_after, row_count, files, standing)"
          + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

  /** Periods of different zones are compared by the calendar, which may differ by this much. */
  static final Duration ZONE_MARGIN = Duration.ofHours(26);

  public List<RecordedWrite> of(TaskPeriod key) {
    return where("pipeline = ? AND period_key = ? AND task = ?", key);
  }

  public List<RecordedWrite> ofTarget(String target) {
    return where("target = ?", target);
  }

  public boolean hasTarget(String target) {
    return !where("target = ? LIMIT 1", target).isEmpty();
  }

  public List<RecordedWrite> ofPartition(String target, PartitionSpec partition) {
    return where("target = ? AND partition_hash = ?", target, TextHash.of(partition.path()));
  }

  /** The writes to a target for periods that end together with this period. */
  public List<RecordedWrite> ofPeriod(String target, Span period) {
    return where("target = ? AND period_end = ?", target, period.end());
  }

  /** The writes to a target for later periods, other than undone ones. */
  public List<RecordedWrite> laterThan(String target, Span period) {
    Instant end = period.end().minus(ZONE_MARGIN);
    return where("target = ? AND period_end > ? AND standing = 1", target, end).stream()
        .filter(write -> write.writer().isLaterThan(period))
        .toList();
  }

  /** The write that produced a version of a partition, if a task did. */
  public Optional<RecordedWrite> ofVersion(String target, PartitionSpec partition, String version) {
    String condition = "target = ? AND partition_hash = ? AND version_after = ?";
    return where(condition, target, TextHash.of(partition.path()), version).stream()
        .reduce((earlier, later) -> later);
  }

  /** The newest write to a partition that is not undone. */
  public Optional<RecordedWrite> newest(String target, PartitionSpec partition) {
    String condition =
        "id = (SELECT max(id) FROM ledger_write WHERE target = ? AND partition_hash = ? AND standing = 1)";
    return where(condition, target, TextHash.of(partition.path())).stream().findFirst();
  }

  public long newestId() {
    return sql.newestId("ledger_write");
  }

  public List<RecordedWrite> since(long id) {
    return where("id > ?", id);
  }

  /** Sorts in Java, because ORDER BY id can make a database scan the whole table. */
  private List<RecordedWrite> where(String condition, Object... values) {
    return sql.list(Writes::read, "SELECT * FROM ledger_write WHERE " + condition, values).stream()
        .sorted(Comparator.comparingLong(RecordedWrite::id))
        .toList();
  }

  public void add(List<RecordedWrite> writes) {
    sql.batch(INSERT, writes.stream().map(Writes::values).toList());
  }

  public void setStanding(Collection<RecordedWrite> writes, boolean standing) {
    sql.batch(
        "UPDATE ledger_write SET standing = ? WHERE id = ?",
        writes.stream().map(write -> new Object[] {standing, write.id()}).toList());
  }

  /** Assigns writes to a later attempt of their period, which left their rows unchanged. */
  public void handOver(Collection<RecordedWrite> writes, RecordedWrite.Writer to) {
    String pipeline = to.key().pipeline();
    String task = to.key().task();
    sql.batch(
        "UPDATE ledger_write SET pipeline = ?, task = ?, variant = ?, attempt_id = ?, definition = ? WHERE id = ?",
        writes.stream()
            .map(RecordedWrite::id)
            .map(
                id ->
                    new Object[] {
                      pipeline, task, to.variant(), to.attemptId(), to.definition(), id
                    })
            .toList());
  }

  /** Moves a renamed table's writes to its new name. */
  public void rename(String target, String newTarget, TableName newName) {
    String update = "UPDATE ledger_write SET target = ?, name = ? WHERE target = ?";
    sql.update(update, newTarget, newName.toString(), target);
  }

  private static Object[] values(RecordedWrite write) {
    RecordedWrite.Writer writer = write.writer();
    return new Object[] {
      writer.key(),
      writer.dt(),
      writer.span().start(),
      writer.span().end(),
      writer.variant(),
      writer.attemptId(),
      writer.definition(),
      write.target(),
      write.name(),
      TextHash.of(write.partition().path()),
      write.partition().path(),
      write.kind(),
      write.before(),
      write.wasEmpty(),
      write.after(),
      write.rows().stream().boxed().findFirst(),
      StoredJson.version(1).put("names", write.files()).toString(),
      write.standing()
    };
  }

  private static RecordedWrite read(LedgerSql.Row row) {
    return new RecordedWrite(
        row.number("id"),
        new RecordedWrite.Writer(
            TaskPeriod.read(row),
            row.text("dt"),
            row.span(),
            row.text("variant"),
            row.number("attempt_id"),
            row.text("definition")),
        row.text("target"),
        row.text("name"),
        PartitionSpec.ofPath(row.text("partition_path")),
        RecordedWrite.Kind.valueOf(row.text("kind")),
        row.text("version_before"),
        row.flag("was_empty"),
        row.text("version_after"),
        row.optionalNumber("row_count").stream().mapToLong(Long::longValue).findFirst(),
        StoredJson.parse(row.text("files"), 1).texts("names"),
        row.flag("standing"));
  }
}
