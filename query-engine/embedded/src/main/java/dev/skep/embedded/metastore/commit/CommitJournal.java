package dev.skep.embedded.metastore.commit;

import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.mapping.FileStamp;
import dev.skep.hiveql.TableName;
import dev.skep.store.Handle;
import dev.skep.store.Migration;
import dev.skep.store.Store;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;

/** The store's record of commits on a metastore: their intents, and then their history. */
public record CommitJournal(Store store) {

  /** How far a commit has come. The store records the name. */
  enum Stage {
    /** Some of its changes may be visible, but it does not count. Recovery undoes it. */
    INTENDED,
    /** Another process has begun to undo it, so it can no longer count. */
    UNDOING,
    /** It counts, and all its changes are visible. Recovery brings its folders up to date. */
    DECIDED,
    FINISHED,
    UNDONE
  }

  record Recorded(long number, String id, String run, Stage stage) {}

  /** A change that a finished commit made. */
  public record PastChange(long commit, String run, ObjectChange change) {}

  private static final List<Migration> MIGRATIONS =
      List.of(
          Migration.of(
              """
              CREATE TABLE metastore_commit (
                id {serial}, mark {key} NOT NULL, run_id {long_key} NOT NULL,
                stage {key} NOT NULL, started_at BIGINT NOT NULL)""",
              "CREATE INDEX metastore_commit_stage ON metastore_commit (stage)",
              """
              CREATE TABLE metastore_change (
                id {serial}, commit_id BIGINT NOT NULL, table_name {long_key} NOT NULL,
                partition_hash BIGINT NOT NULL, body {text} NOT NULL)""",
              "CREATE INDEX metastore_change_commit ON metastore_change (commit_id)",
              "CREATE INDEX metastore_change_table ON metastore_change (table_name, partition_hash)",
              """
              CREATE TABLE metastore_folder (
                id {serial}, commit_id BIGINT NOT NULL, folder_hash BIGINT NOT NULL,
                body {text} NOT NULL)""",
              "CREATE INDEX metastore_folder_commit ON metastore_folder (commit_id)",
              "CREATE INDEX metastore_folder_hash ON metastore_folder (folder_hash)"));

  private static final String COMPONENT = "metastore";
  private static final String UNSETTLED = "stage IN ('INTENDED', 'UNDOING', 'DECIDED')";

  private Store migrated() {
    store.migrate(COMPONENT, MIGRATIONS);
    return store;
  }

  /** A trial opens its base's store read-only, and the base may never have committed. */
  private boolean isMissing() {
    return store.isReadOnly() && !store.has(COMPONENT);
  }

  /** The number of the last commit. Empty while any commit is under way. */
  OptionalLong lastIfSettled() {
    if (isMissing()) {
      return OptionalLong.of(0);
    }
    String query =
        "SELECT (SELECT coalesce(max(id), 0) FROM metastore_commit), (SELECT count(*) FROM metastore_commit WHERE "
            + UNSETTLED
            + ")";
    return migrated()
        .lookUp(
            handle ->
                handle.list(
                    query,
                    row ->
                        row.getLong(2) > 0
                            ? OptionalLong.empty()
                            : OptionalLong.of(row.getLong(1))))
        .get(0);
  }

  /** Returns the commit's number. */
  long record(CommitIntent intent, Instant now) {
    return migrated()
        .write(
            handle -> {
              long number =
                  handle.insert(
                      "INSERT INTO metastore_commit (mark, run_id, stage, started_at) VALUES (?, ?, ?, ?)",
                      intent.id(),
                      intent.run(),
                      Stage.INTENDED.name(),
                      now.toEpochMilli());
              handle.batch(
                  "INSERT INTO metastore_change (commit_id, table_name, partition_hash, body) VALUES (?, ?, ?, ?)",
                  intent.changes().stream()
                      .map(
                          change ->
                              new Object[] {
                                number,
                                tableOf(change.name()),
                                (long) change.name().partition().hashCode(),
                                IntentSerializer.of(change)
                              })
                      .toList());
              handle.batch(
                  "INSERT INTO metastore_folder (commit_id, folder_hash, body) VALUES (?, ?, ?)",
                  intent.folders().stream()
                      .map(
                          folder ->
                              new Object[] {
                                number,
                                (long) folder.folder().hashCode(),
                                IntentSerializer.of(folder)
                              })
                      .toList());
              return number;
            });
  }

  private static String tableOf(ObjectName name) {
    return name.key().kind() == Entry.Kind.TABLE ? name.table().toString() : "";
  }

  /** Moves a commit on, and tells whether it was at the expected stage. */
  boolean advance(long number, Stage from, Stage to) {
    return store.write(
        handle ->
            handle.execute(
                    "UPDATE metastore_commit SET stage = ? WHERE id = ? AND stage = ?",
                    to.name(),
                    number,
                    from.name())
                > 0);
  }

  /** Oldest first. A write transaction waits for any that the server is still carrying out. */
  List<Recorded> unsettled() {
    Function<Handle, List<Recorded>> query = handle -> commits(handle, UNSETTLED);
    return store.isReadOnly() ? migrated().read(query) : migrated().write(query);
  }

  List<Recorded> settledBefore(Instant time) {
    return migrated()
        .read(
            handle ->
                commits(handle, "NOT " + UNSETTLED + " AND started_at < ?", time.toEpochMilli()));
  }

  private static List<Recorded> commits(Handle handle, String condition, Object... values) {
    return handle.list(
        "SELECT id, mark, run_id, stage FROM metastore_commit WHERE " + condition + " ORDER BY id",
        row ->
            new Recorded(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                Stage.valueOf(row.getString(4))),
        values);
  }

  CommitIntent intent(Recorded commit) {
    String query = "SELECT body FROM %s WHERE commit_id = ? ORDER BY id";
    return store.read(
        handle ->
            new CommitIntent(
                commit.id(),
                commit.run(),
                handle.list(
                    query.formatted("metastore_change"),
                    row -> IntentSerializer.change(row.getString(1)),
                    commit.number()),
                handle.list(
                    query.formatted("metastore_folder"),
                    row -> IntentSerializer.folder(row.getString(1)),
                    commit.number())));
  }

  /** Forgets one folder of a commit, so that its hidden files never expire. */
  void abandon(long number, FolderSwitch folder) {
    store.update(
        handle ->
            handle.execute(
                "DELETE FROM metastore_folder WHERE commit_id = ? AND body = ?",
                number,
                IntentSerializer.of(folder)));
  }

  void forget(long number) {
    store.update(
        handle -> {
          handle.execute("DELETE FROM metastore_change WHERE commit_id = ?", number);
          handle.execute("DELETE FROM metastore_folder WHERE commit_id = ?", number);
          handle.execute("DELETE FROM metastore_commit WHERE id = ?", number);
        });
  }

  /** The kept changes to a table and its partitions, oldest first. So are the other lists. */
  public List<PastChange> changesOf(TableName table) {
    return changes("table_name = ?", table.toString());
  }

  public List<PastChange> changesOf(ObjectName name) {
    return changes(
            "table_name = ? AND partition_hash = ?",
            tableOf(name),
            (long) name.partition().hashCode())
        .stream()
        .filter(past -> past.change().name().equals(name))
        .toList();
  }

  public List<PastChange> changesOfRun(String run) {
    return changes("run_id = ? AND table_name <> ''", run);
  }

  private List<PastChange> changes(String condition, Object... values) {
    if (isMissing()) {
      return List.of();
    }
    String query =
        "SELECT c.id, run_id, body FROM metastore_change o JOIN metastore_commit c ON c.id = o.commit_id WHERE stage = 'FINISHED' AND "
            + condition
            + " ORDER BY o.id";
    return migrated()
        .read(
            handle ->
                handle.list(
                    query,
                    row ->
                        new PastChange(
                            row.getLong(1),
                            row.getString(2),
                            IntentSerializer.change(row.getString(3))),
                    values));
  }

  /** Where the files are kept that left a folder, in a commit or since. */
  public Map<FileStamp, String> replacedFiles(String folder, long since) {
    String query =
        "SELECT body FROM metastore_folder f JOIN metastore_commit c ON c.id = f.commit_id WHERE stage = 'FINISHED' AND folder_hash = ? AND c.id >= ? ORDER BY f.id";
    Map<FileStamp, String> kept = new HashMap<>();
    for (FolderSwitch each :
        store.read(
            handle ->
                handle.list(
                    query,
                    row -> IntentSerializer.folder(row.getString(1)),
                    (long) folder.hashCode(),
                    since))) {
      if (each.folder().equals(folder)) {
        each.removed().forEach(file -> kept.put(file, each.replaced() + "/" + file.name()));
      }
    }
    return kept;
  }
}
