package dev.skep.embedded.rewrite;

import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.embedded.storage.TableReader;
import dev.skep.embedded.storage.TableStorage;
import dev.skep.embedded.storage.TableWriter;
import dev.skep.embedded.storage.WritePlan;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.FileChange;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.engine.EngineException;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.tree.RowChange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** Replaces each file that holds a changed row with a new one, in the same bucket. */
public final class CopyOnWrite {
  private final TableStorage storage;
  private final TableDefinition table;
  private final RowChange statement;
  private final TableWriter writer;
  private final RewriteCheck check;
  private final Function<PartitionSpec, String> folders;

  /**
   * Refuses a table that cannot be written, and touches no file.
   *
   * @param folders gives the location of a partition
   */
  public CopyOnWrite(
      TableStorage storage,
      Table table,
      RowChange statement,
      Function<PartitionSpec, String> folders) {
    this.folders = folders;
    this.storage = storage;
    this.table = table.definition();
    this.statement = statement;
    this.writer = storage.writer(this.table);
    this.check = new RewriteCheck(storage, this.table, statement);
  }

  public Map<PartitionSpec, FileChange> of(ChangedRows changed) {
    check.requireUnshared(changed.files());
    Map<PartitionSpec, FileChange> changes = new LinkedHashMap<>();
    for (ChangedRows.InFile file : changed.files()) {
      storage.formats().executor().checkpoint();
      ScannedFile old = file.scanned();
      List<StagedFile> added =
          rewritten(changed, file).stream().map(each -> named(each, old.file())).toList();
      changes.merge(
          old.partition(), FileChange.rewrite(List.of(old.file()), added), FileChange::and);
    }
    return changes;
  }

  private Optional<StagedFile> rewritten(ChangedRows changed, ChangedRows.InFile file) {
    ScannedFile old = file.scanned();
    check.requirePlain(old);
    String rows =
        "SELECT " + changed.columns() + " FROM " + storage.reader().numberedRows(table, old);
    boolean exact = check.isSurelyExact(old);
    long left =
        (exact ? old.file().rows() : OptionalLong.empty()).orElseGet(() -> count(rows))
            - file.deleted();
    if (left == 0) {
      return table.bucketing().isPresent() && check.hasTableLayout(old)
          ? Optional.of(writer.writeEmpty())
          : Optional.empty();
    }
    check.requireTableLayout(old);
    check.requireMovable(old, folders.apply(old.partition()));
    List<String> order = new ArrayList<>(WritePlan.bucketOrder(table));
    if (!exact) {
      StagedFile copy =
          write(without(rows, changed.deleted(file)), List.of(TableReader.ROW), left, old);
      check.requireSame(
          old,
          copy,
          changed.deleted(file),
          () -> write(rows, List.of(TableReader.ROW), left + file.deleted(), old));
      if (file.updated() == 0 && order.isEmpty()) {
        return Optional.of(copy);
      }
    }
    // Sorting a large file back into its order would cost more than the rest of the rewrite.
    if (!order.isEmpty() || !exact || old.file().bytes() <= CompiledQuery.LARGE_BYTES) {
      order.add(TableReader.ROW);
    }
    return Optional.of(
        write(
            without(rows, changed.replaced(file)) + " UNION ALL " + changed.updated(file),
            order,
            left,
            old));
  }

  private static String without(String rows, String places) {
    return "FROM (%s) ANTI JOIN (%s) USING (%s)".formatted(rows, places, TableReader.ROW);
  }

  private StagedFile write(String rows, List<String> order, long expected, ScannedFile old) {
    WritePlan plan =
        new WritePlan(
            rows, Optional.empty(), List.of(), new WritePlan.Single(), order, true, true, 1);
    List<StagedFile> files =
        writer.write(plan, partitions -> {}).getOrDefault(List.of(), List.of());
    long written = files.stream().mapToLong(file -> file.rows().orElseThrow()).sum();
    if (written != expected) {
      throw new EngineException(
          EngineException.Kind.DATA,
          "%s: The new copy of %s has %s rows in place of %s. Either a value holds a line break, or the file changed while it was read."
              .formatted(statement.position(), old.file().location(), written, expected),
          null);
    }
    return files.get(0);
  }

  private long count(String rows) {
    return storage
        .formats()
        .executor()
        .query(
            "SELECT count(*) FROM (" + rows + ")", result -> result.next() ? result.getLong(1) : 0);
  }

  /** A file's name tells its bucket, and its place in the order of the files. */
  private static StagedFile named(StagedFile file, DataFile old) {
    String stem = old.name().split("\\.", 2)[0];
    int dot = file.name().indexOf('.');
    return new StagedFile(
        file.path(), stem + (dot < 0 ? "" : file.name().substring(dot)), file.rows(), file.note());
  }
}
