package dev.skep.hadoop;

import dev.skep.duckdb.vector.JavaScan;
import dev.skep.formats.hadoop.OrcFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;

/** Divides ORC files into splits for a {@link JavaScan}, and opens those. */
final class OrcScan {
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
    List<OrcSplit> stripes = new ArrayList<>();
    long rows = 0;
    for (int index = 0; index < files.size(); index++) {
      ApacheOrcFiles.checkNotCancelled(proceed);
      OrcFiles.Input file = files.get(index);
      OrcFooter footer = footers.of(file.path());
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
    List<JavaScan.Split> splits =
        OrcSplit.balanced(stripes, threads).stream()
            .map(split -> new JavaScan.Split(split.fileIndex(), () -> open(split)))
            .toList();
    return JavaScan.open(selection.usedTypes(), splits, rows, proceed);
  }

  private OrcStripeReader open(OrcSplit split) throws IOException {
    OrcFooter footer = split.footer();
    if (!footers.of(footer.file()).tail().equals(footer.tail())) {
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
