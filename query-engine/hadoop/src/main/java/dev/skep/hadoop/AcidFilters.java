package dev.skep.hadoop;

import dev.skep.formats.hadoop.AcidRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Makes the filters that hide deleted and uncommitted rows in one scan of a transactional table.
 */
final class AcidFilters {
  /** Hive's BucketCodec packs a version, a bucket and a statement into one number. */
  private static final int BUCKET_CODEC_VERSION = 1 << 29;

  private static final int BUCKET_SHIFT = 16;
  private static final int LARGEST_PACKED = 4095;

  private final PlainLocalFileSystem disk;
  private final OrcFooterCache footers;
  private final BooleanSupplier proceed;
  private final Map<AcidRows.Changes<Path>, DeletedRows> deletes = new HashMap<>();
  private final Map<Path, Long> rowCounts = new HashMap<>();

  AcidFilters(PlainLocalFileSystem disk, OrcFooterCache footers, BooleanSupplier proceed) {
    this.footers = footers;
    this.disk = disk;
    this.proceed = proceed;
  }

  /** The filter for a file. It reads the partition's deletes, unless another file's filter has. */
  OrcRowFilter of(OrcFooter footer, AcidRows<Path> acid) throws IOException {
    Path file = footer.file();
    DeletedRows deleted = deletes.get(acid.changes());
    if (deleted == null) {
      deleted = new DeletedRows(disk, acid.changes(), proceed);
      deletes.put(acid.changes(), deleted);
    }
    if (footer.holdsEvents()) {
      return ofEvents(file, acid, deleted);
    }
    rowCounts.put(file, footer.rows());
    return deleted.isEmpty() ? OrcRowFilter.ALL : ofPlainRows(file, acid, deleted);
  }

  private static OrcRowFilter ofEvents(Path file, AcidRows<Path> acid, DeletedRows deleted) {
    Set<Long> uncommitted = acid.inBase() ? Set.of() : acid.changes().uncommitted();
    return (batch, firstRow) -> {
      DeletedRows.Lookup lookup = deleted.new Lookup();
      int kept = 0;
      for (int row = 0; row < batch.size; row++) {
        // A base from Hive 2 keeps the latest event of each row, which may be an update.
        long operation = AcidEvents.get(batch, AcidEvents.OPERATION, row);
        if (acid.inBase() ? operation == AcidEvents.DELETE : operation != AcidEvents.INSERT) {
          throw new IOException(
              file
                  + " holds updates or deletes in the format of Hive 1 and 2. Run a major compaction in Hive");
        }
        if ((uncommitted.isEmpty()
                || !uncommitted.contains(AcidEvents.get(batch, AcidEvents.CURRENT_WRITE, row)))
            && !lookup.contains(
                AcidEvents.get(batch, AcidEvents.ORIGINAL_WRITE, row),
                AcidEvents.get(batch, AcidEvents.BUCKET, row),
                AcidEvents.get(batch, AcidEvents.ROW_NUMBER, row))) {
          batch.selected[kept++] = row;
        }
      }
      return kept;
    };
  }

  private OrcRowFilter ofPlainRows(Path file, AcidRows<Path> acid, DeletedRows deleted)
      throws IOException {
    AcidRows.Numbering<Path> numbering =
        acid.numbering()
            .filter(ids -> ids.bucket() <= LARGEST_PACKED && ids.statement() <= LARGEST_PACKED)
            .orElseThrow(
                () ->
                    new IOException(
                        "The name of %s gives no bucket up to %d, so deletes cannot be matched to its rows. Run a major compaction in Hive"
                            .formatted(file, LARGEST_PACKED)));
    long bucket = BUCKET_CODEC_VERSION | numbering.bucket() << BUCKET_SHIFT | numbering.statement();
    long offset = rowsBefore(numbering);
    return (batch, firstRow) -> {
      DeletedRows.Lookup lookup = deleted.new Lookup();
      int kept = 0;
      for (int row = 0; row < batch.size; row++) {
        if (!lookup.contains(numbering.writeId(), bucket, offset + firstRow + row)) {
          batch.selected[kept++] = row;
        }
      }
      return kept;
    };
  }

  private long rowsBefore(AcidRows.Numbering<Path> numbering) throws IOException {
    long rows = 0;
    for (Path file : numbering.earlier()) {
      Long count = rowCounts.get(file);
      if (count == null) {
        count = footers.of(file).rows();
        rowCounts.put(file, count);
      }
      rows += count;
    }
    return rows;
  }
}
