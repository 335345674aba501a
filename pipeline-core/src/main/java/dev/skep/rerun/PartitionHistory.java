package dev.skep.rerun;

import dev.skep.engine.PartitionChange;
import dev.skep.ledger.entry.RecordedWrite;
import dev.skep.ledger.entry.RecordedWrite.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The writes that tasks have made to one partition, oldest first. */
public final class PartitionHistory {
  private final List<RecordedWrite> writes;
  private final Map<String, RecordedWrite> byVersion = new HashMap<>();

  public PartitionHistory(List<RecordedWrite> writes) {
    this.writes = writes;
    writes.forEach(write -> byVersion.put(write.after(), write));
    byVersion.remove(PartitionChange.ABSENT);
  }

  public List<RecordedWrite> writes() {
    return writes;
  }

  /** The write that produced a version. Empty if {@code skep sql} or another program did. */
  public Optional<RecordedWrite> writerOf(String version) {
    return Optional.ofNullable(byVersion.get(version));
  }

  /**
   * The writes that a version consists of, newest first. The chain ends at a write that replaced
   * everything, or at a version that no task wrote.
   */
  public List<RecordedWrite> chain(String version) {
    List<RecordedWrite> chain = new ArrayList<>();
    for (RecordedWrite write = byVersion.get(version); write != null; ) {
      chain.add(write);
      write = under(write).orElse(null);
    }
    return chain;
  }

  /**
   * The {@link #chain}, continued below each version that no task wrote. A change by hand, such as
   * an INSERT or a CONCATENATE, is taken to have kept the rows of the newest write before it.
   */
  List<RecordedWrite> chainThroughEdits(String version) {
    List<RecordedWrite> chain = chain(version);
    for (int i = writes.size() - 1; i >= 0; i--) {
      RecordedWrite last = chain.isEmpty() ? null : chain.get(chain.size() - 1);
      RecordedWrite older = writes.get(i);
      if (last != null && isFirst(last)) {
        break;
      } else if ((last == null || older.id() < last.id())
          && older.equals(byVersion.get(older.after()))
          && older.after().compareTo(last == null ? version : last.before()) < 0) {
        chain.addAll(chain(older.after()));
      }
    }
    return chain;
  }

  /** Whether the partition, as it is now, contains a write's rows. */
  public boolean stillHas(RecordedWrite write, TableStates states) {
    return chain(states.version(write.table(), write.partition())).contains(write);
  }

  /** The next write in a {@link #chain}. */
  public Optional<RecordedWrite> under(RecordedWrite write) {
    return startsChain(write)
        ? Optional.empty()
        : writerOf(write.before()).filter(older -> older.id() < write.id());
  }

  /**
   * A partition that a DELETE has emptied still owes its state to that write and those under it.
   */
  private boolean startsChain(RecordedWrite write) {
    return isFirst(write)
        && !(write.kind().buildsOnBefore()
            && writerOf(write.before()).filter(older -> older.kind() == Kind.UPDATE).isPresent());
  }

  /** Whether a write keeps nothing of the earlier rows. */
  static boolean isFirst(RecordedWrite write) {
    return !write.kind().buildsOnBefore() || write.wasEmpty();
  }

  /** The {@link #chain} of the newest write that is not undone. For a drop, just that write. */
  List<RecordedWrite> newestChain() {
    for (int i = writes.size() - 1; i >= 0; i--) {
      RecordedWrite write = writes.get(i);
      if (write.standing() && write.kind() != Kind.SUPERSEDED) {
        return write.kind() == Kind.DROP ? List.of(write) : chain(write.after());
      }
    }
    return List.of();
  }

  /** The id of the newest write that left nothing of the earlier ones, or 0. */
  long lastFreshStart() {
    return writes.stream()
        .filter(write -> write.standing() && write.kind() != Kind.SUPERSEDED && startsChain(write))
        .mapToLong(RecordedWrite::id)
        .max()
        .orElse(0);
  }
}
