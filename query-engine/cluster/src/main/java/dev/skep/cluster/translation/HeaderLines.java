package dev.skep.cluster.translation;

import dev.skep.cluster.metastore.StoredTable;
import java.util.Map;
import java.util.stream.Collectors;

/** Skips the header and footer lines of a table's files, which Spark would take for rows. */
final class HeaderLines {
  /** Keeps a header within the first split of its file, also in a small file. */
  static final Map<String, String> SETTINGS =
      Map.of("mapreduce.input.fileinputformat.split.minsize", String.valueOf(1 << 27));

  private HeaderLines() {}

  static int count(StoredTable table) {
    return lines(table, "header");
  }

  static boolean hasFooter(StoredTable table) {
    return lines(table, "footer") > 0;
  }

  private static int lines(StoredTable table, String end) {
    String count = table.details().properties().getOrDefault("skip." + end + ".line.count", "");
    return count.matches("\\d{1,9}") ? Integer.parseInt(count) : 0;
  }

  static String skipped(StoredTable table, String scan) {
    return hasFooter(table) ? withoutBothEnds(table, scan) : withoutHeader(table, scan);
  }

  /** Only a file's last split knows where it ends, so its rows are gathered and numbered. */
  private static String withoutBothEnds(StoredTable table, String scan) {
    String file =
        "PARTITION BY skep_file"
            + table.partitionColumns().stream()
                .map(field -> ", " + field.sql())
                .collect(Collectors.joining());
    return """
        (SELECT * EXCEPT (skep_file, skep_split, skep_id, skep_line, skep_lines) FROM (\
        SELECT *, row_number() OVER (%1$s ORDER BY skep_split, skep_id) AS skep_line, count(*) OVER (%1$s) AS skep_lines FROM (\
        SELECT *, input_file_name() AS skep_file, input_file_block_start() AS skep_split, monotonically_increasing_id() AS skep_id FROM %2$s)) \
        WHERE skep_line > %3$d AND skep_line <= skep_lines - %4$d)\
        """
        .formatted(file, scan, count(table), lines(table, "footer"));
  }

  /** Each task reads one split, and the low 33 bits of the id count its rows. */
  private static String withoutHeader(StoredTable table, String scan) {
    return count(table) == 0
        ? scan
        : "(SELECT * EXCEPT (skep_is_header) FROM (SELECT *, input_file_block_start() = 0 AND monotonically_increasing_id() %% %dL < %d AS skep_is_header FROM %s) WHERE NOT skep_is_header)"
            .formatted(1L << 33, count(table), scan);
  }
}
