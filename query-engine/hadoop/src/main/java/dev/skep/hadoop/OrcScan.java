package dev.skep.hadoop;

import dev.skep.duckdb.vector.JavaScan;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.formats.remote.ReadAhead;
import dev.skep.formats.remote.Requests;
import dev.skep.work.Helpers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.io.IOUtils;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;

/** Divides ORC files into splits for a {@link JavaScan}, and opens those. */
final class OrcScan {
  /** The heap that the stripes may take which are fetched before the query needs them. */
  private static final long AHEAD_BYTES = Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);

  /** About what an open reader holds beside its stripe's bytes. */
  private static final long READER_BYTES = 512 << 10;

  /** The footers of this many local files are read on several threads. */
  private static final int MANY_FILES = 64;

  private final PlainLocalFileSystem disk;
  private final OrcFooterCache footers;
  private final OrcFiles.Selection selection;
  private final IdentityHashMap<TypeDescription, OrcProjection> projections =
      new IdentityHashMap<>();

  OrcScan(PlainLocalFileSystem disk, OrcFooterCache footers, OrcFiles.Selection selection) {
    this.disk = disk;
    this.footers = footers;
    this.selection = selection;
  }

  JavaScan of(List<OrcFiles.Input> files, int threads, BooleanSupplier proceed) throws IOException {
    AcidFilters acid = new AcidFilters(disk, footers, proceed);
    boolean remote = files.stream().anyMatch(file -> file.remote().isPresent());
    Helpers.Work<OrcFiles.Input, OrcFooter> read =
        file -> {
          ApacheOrcFiles.checkNotCancelled(proceed);
          return footer(file);
        };
    List<OrcFooter> fetched =
        remote
            ? Requests.map(files, read)
            : Helpers.map(files, files.size() < MANY_FILES ? 1 : threads, read);
    List<OrcSplit> stripes = new ArrayList<>();
    long rows = 0;
    for (int index = 0; index < files.size(); index++) {
      ApacheOrcFiles.checkNotCancelled(proceed);
      OrcFiles.Input file = files.get(index);
      OrcFooter footer = fetched.get(index);
      footer.checkRows(file.acid().isPresent());
      OrcRowFilter filter =
          file.acid().isPresent() ? acid.of(footer, file.acid().get()) : OrcRowFilter.ALL;
      long end = 0;
      for (StripeInformation stripe : footer.stripes()) {
        long first = end;
        end += stripe.getNumberOfRows();
        stripes.add(new OrcSplit(index, footer, stripe, first, end, filter));
      }
      rows += end;
    }
    if (remote) {
      // Stripes stay whole, since each part of one would fetch all of it.
      return readingAhead(OrcSplit.balanced(stripes, 1), rows, proceed);
    }
    List<JavaScan.Split> splits =
        OrcSplit.balanced(stripes, threads).stream()
            .map(split -> new JavaScan.Split(split.fileIndex(), () -> open(split)))
            .toList();
    return JavaScan.open(selection.usedTypes(), splits, rows, proceed);
  }

  private OrcFooter footer(OrcFiles.Input file) throws IOException {
    return file.remote().isPresent()
        ? footers.of(file.path(), file.remote().get())
        : footers.of(file.path());
  }

  /** Opening a stripe fetches its columns, so the next ones are opened while the query runs. */
  private JavaScan readingAhead(List<OrcSplit> stripes, long rows, BooleanSupplier proceed) {
    List<ReadAhead.Item<OrcStripeReader>> openings = new ArrayList<>();
    ReadAhead<OrcStripeReader> ahead = new ReadAhead<>(openings, AHEAD_BYTES, IOUtils::closeStream);
    List<JavaScan.Split> splits = new ArrayList<>();
    for (OrcSplit split : stripes) {
      int index = openings.size();
      // One column may take most of a stripe, so no less than a quarter is assumed.
      double share = Math.max(0.25, (double) selection.used().size() / selection.columns().size());
      long bytes = READER_BYTES + (long) (split.stripe().getLength() * share);
      openings.add(new ReadAhead.Item<>(bytes, () -> open(split)));
      splits.add(new JavaScan.Split(split.fileIndex(), () -> ahead.take(index)));
    }
    return JavaScan.open(selection.usedTypes(), splits, rows, proceed).onClose(ahead::close);
  }

  private OrcStripeReader open(OrcSplit split) throws IOException {
    OrcFooter footer = split.footer();
    if (footer.remote().isEmpty() && !footers.of(footer.file()).tail().equals(footer.tail())) {
      throw new IOException("The ORC file " + footer.file() + " changed while it was read");
    }
    try (Reader reader = disk.openOrc(footer)) {
      OrcProjection projection = projection(footer);
      return new OrcStripeReader(split, rows(reader, split, projection), projection);
    } catch (IllegalArgumentException e) {
      throw new IOException(
          "The ORC file " + footer.file() + " does not fit the table's columns: " + e.getMessage(),
          e);
    }
  }

  private static RecordReader rows(Reader reader, OrcSplit split, OrcProjection projection)
      throws IOException {
    OrcStripeSource source = new OrcStripeSource(split.footer());
    try {
      return reader.rows(projection.options(split).dataReader(source));
    } catch (IOException | RuntimeException e) {
      source.close();
      throw e;
    }
  }

  private synchronized OrcProjection projection(OrcFooter footer) {
    return projections.computeIfAbsent(
        footer.schema(), schema -> new OrcProjection(footer, selection, disk.getConf()));
  }
}
