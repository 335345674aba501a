package dev.skep.hadoop;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.orc.OrcProto;
import org.apache.orc.StripeInformation;

/**
 * Rows of one stripe, which one thread reads.
 *
 * @param from the number in the file of the first row
 * @param to the number after that of the last
 */
record OrcSplit(
    int fileIndex,
    OrcFooter footer,
    StripeInformation stripe,
    long from,
    long to,
    OrcRowFilter filter) {
  /**
   * Each split loads its whole stripe's columns and dictionaries, which fewer rows do not repay.
   */
  private static final long MIN_ROWS = 100_000;

  long rows() {
    return to - from;
  }

  /**
   * Cuts whole stripes into splits that shrink towards the end of the scan, so that the threads
   * finish together.
   */
  static List<OrcSplit> balanced(List<OrcSplit> stripes, int threads) throws IOException {
    long left = stripes.stream().mapToLong(OrcSplit::rows).sum();
    long smallest = Math.max(MIN_ROWS, left / (8L * threads));
    List<OrcSplit> splits = new ArrayList<>();
    for (OrcSplit stripe : stripes) {
      for (OrcSplit rest = stripe; rest.rows() > 0; ) {
        long share = Math.max(smallest, left / (threads + 1));
        boolean cuts = threads > 1 && rest.rows() >= share + smallest;
        long end = cuts ? rest.nextSeekable(rest.from + share) : rest.to;
        splits.add(rest.between(rest.from, end));
        left -= end - rest.from;
        rest = rest.between(end, rest.to);
      }
    }
    return splits;
  }

  private OrcSplit between(long first, long end) {
    return new OrcSplit(fileIndex, footer, stripe, first, end, filter);
  }

  /** The first row from {@code row} on at which a reader can start, or else {@link #to}. */
  private long nextSeekable(long row) throws IOException {
    long group = footer.rowGroupRows(stripe);
    return group == 0 || hasBloomFilters()
        ? to
        : Math.min(to, from + (row - from + group - 1) / group * group);
  }

  /** ORC 2.1 fails to seek in such a stripe, unless it was given a search argument. */
  private boolean hasBloomFilters() throws IOException {
    try (OrcStripeSource source = new OrcStripeSource(footer)) {
      return source.readStripeFooter(stripe).getStreamsList().stream()
          .map(OrcProto.Stream::getKind)
          .anyMatch(
              kind ->
                  kind == OrcProto.Stream.Kind.BLOOM_FILTER
                      || kind == OrcProto.Stream.Kind.BLOOM_FILTER_UTF8);
    } catch (IOException | RuntimeException e) {
      throw footer.damaged(e);
    }
  }
}
