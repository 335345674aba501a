package dev.skep.cli.diff;

import dev.skep.cli.TextTable;
import dev.skep.pipelinetest.RowDiff;
import dev.skep.preview.TableDiff;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code skep diff}.
 *
 * @param doubts why the tables prove nothing, such as a task that failed
 */
record DiffReport(boolean equal, List<TableDiff> tables, List<String> notes, List<String> doubts) {
  private static final int PARTITIONS_SHOWN = 10;
  private static final int LONGEST_VALUE = 60;

  static DiffReport of(
      List<TableDiff> tables, List<String> notes, List<String> doubts, UnaryOperator<String> mask) {
    return new DiffReport(
        doubts.isEmpty() && tables.stream().allMatch(TableDiff::equal),
        tables,
        notes.stream().distinct().map(mask).toList(),
        doubts.stream().map(mask).toList());
  }

  void print(PrintStream out) {
    List<String> lines = new ArrayList<>();
    tables.forEach(table -> describe(table, lines));
    notes.forEach(note -> lines.add("note: " + note));
    doubts.forEach(doubt -> lines.add("error: " + doubt));
    long differing = tables.stream().filter(table -> !table.equal()).count();
    if (equal) {
      lines.add("Equal. Nothing was published.");
    } else {
      String verdict =
          differing > 0
              ? "Not equal: %d of %s.".formatted(differing, counted(tables.size(), "table"))
              : "Not proven.";
      lines.add(verdict + " Nothing was published.");
    }
    lines.forEach(line -> out.println(TextTable.printable(line)));
  }

  private static void describe(TableDiff table, List<String> lines) {
    TableDiff.Rows rows = table.rows();
    String near =
        rows.nearlyEqual() == 0
            ? ""
            : " (%s but for the rounding of doubles)"
                .formatted(TextTable.count(rows.nearlyEqual()));
    if (table.equal()) {
      lines.add("%s: equal, %s%s".formatted(table.table(), counted(rows.equal(), "row"), near));
      return;
    }
    lines.add(table.table() + ": differs");
    table.schemaChanges().forEach(change -> lines.add("  schema: " + change));
    describe("stored", table.partitionsOnlyStored(), lines);
    describe("computed", table.partitionsOnlyComputed(), lines);
    lines.add(
        "  rows: %s equal%s, %s only stored, %s only computed%s"
            .formatted(
                TextTable.count(rows.equal()),
                near,
                TextTable.count(rows.onlyStored()),
                TextTable.count(rows.onlyComputed()),
                rows.key().isEmpty() ? "" : ", " + TextTable.count(rows.changed()) + " changed"));
    rows.changedColumns()
        .forEach(
            (column, count) ->
                lines.add("  changed: %s in %s".formatted(column, counted(count, "row"))));
    if (!rows.samples().isEmpty()) {
      TextTable samples =
          new TextTable(
              Stream.concat(Stream.of(""), rows.columns().stream()).toArray(String[]::new));
      for (TableDiff.Sample sample : rows.samples()) {
        boolean paired = !sample.stored().isEmpty() && !sample.computed().isEmpty();
        addRow(samples, paired ? "stored" : "only stored", sample.stored());
        addRow(samples, paired ? "computed" : "only computed", sample.computed());
      }
      samples.lines().forEach(line -> lines.add("    " + line));
    }
  }

  private static void describe(String side, List<String> partitions, List<String> lines) {
    if (!partitions.isEmpty()) {
      int shown = Math.min(PARTITIONS_SHOWN, partitions.size());
      String more =
          shown < partitions.size() ? ", and " + (partitions.size() - shown) + " more" : "";
      lines.add(
          "  partitions only %s: %s%s"
              .formatted(side, String.join(", ", partitions.subList(0, shown)), more));
    }
  }

  private static void addRow(TextTable table, String label, List<@Nullable String> values) {
    if (!values.isEmpty()) {
      table.row(
          Stream.concat(Stream.of(label), values.stream().map(DiffReport::shown))
              .toArray(String[]::new));
    }
  }

  private static String shown(@Nullable String value) {
    String text = RowDiff.shown(value).replace("\n", "\\n").replace("\r", "\\r");
    return text.length() > LONGEST_VALUE ? text.substring(0, LONGEST_VALUE) + "..." : text;
  }

  private static String counted(long count, String noun) {
    return TextTable.count(count) + " " + noun + (count == 1 ? "" : "s");
  }
}
