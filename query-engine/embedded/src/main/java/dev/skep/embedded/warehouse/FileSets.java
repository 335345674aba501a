package dev.skep.embedded.warehouse;

import dev.skep.embedded.catalog.Partition;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.tableformat.DataFile;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;

/** Tells whether two states of a partition hold the same rows, reading as little as it can. */
public record FileSets(RowComparison rows) {
  /** With {@code anyFiles}, the rows may be in another order or in other files. */
  public boolean same(
      Table table,
      Partition partition,
      List<DataFile> before,
      List<DataFile> after,
      boolean anyFiles) {
    List<DataFile> gone = onlyIn(before, after);
    List<DataFile> added = onlyIn(after, before);
    OptionalLong goneRows = rowsOf(gone);
    OptionalLong addedRows = rowsOf(added);
    if (goneRows.isPresent() && addedRows.isPresent() && !goneRows.equals(addedRows)) {
      return false;
    }
    return sameBytes(gone, added) || (anyFiles && rows.same(table, partition, gone, added));
  }

  private static OptionalLong rowsOf(List<DataFile> files) {
    return files.stream().allMatch(file -> file.rows().isPresent())
        ? OptionalLong.of(files.stream().mapToLong(file -> file.rows().orElseThrow()).sum())
        : OptionalLong.empty();
  }

  private static List<DataFile> onlyIn(List<DataFile> files, List<DataFile> others) {
    Set<String> names = others.stream().map(DataFile::location).collect(Collectors.toSet());
    return files.stream()
        .filter(file -> !names.contains(file.location()))
        .sorted(Comparator.comparing(DataFile::location))
        .toList();
  }

  private static boolean sameBytes(List<DataFile> some, List<DataFile> others) {
    return some.size() == others.size()
        && IntStream.range(0, some.size()).allMatch(i -> sameBytes(some.get(i), others.get(i)));
  }

  private static boolean sameBytes(DataFile one, DataFile other) {
    return one.bytes() == other.bytes()
        && one.layout().equals(other.layout())
        && Uncheck.get(() -> Files.mismatch(one.localFile(), other.localFile())) < 0;
  }
}
