package dev.skep.tasks.export;

import dev.skep.engine.LocatedTable;
import dev.skep.engine.LocatedTable.Format;
import dev.skep.formats.writer.EncodeOptions;
import dev.skep.place.Place;
import dev.skep.task.TablesByLocation;
import dev.skep.task.TaskContext;
import dev.skep.yaml.Template;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Keeps an export out of the folder of a table that would misread it. */
final class TableFit {
  private TableFit() {}

  /** Passes if no table reads the folder, or if at least one such table can read this format. */
  static void require(Place file, EncodeOptions options, Template to, TaskContext context) {
    List<TablesByLocation.Found> readers =
        new TablesByLocation(context.project(), context::transaction, name -> true)
            .at(file, name -> true).stream().filter(table -> reads(table, file)).toList();
    if (!readers.isEmpty()
        && readers.stream().noneMatch(found -> fits(options, found.table().layout().get()))) {
      LocatedTable table = readers.get(0).table();
      throw to.error(
          "The table %s would read %s as its rows, and it reads %s. Write that, or export to another folder."
              .formatted(table.name(), file, describe(table.layout().get())));
    }
  }

  /**
   * Whether the table would read the file, now or once a partition such as {@code dt=1} is added.
   */
  private static boolean reads(TablesByLocation.Found table, Place file) {
    int depth = file.folders().indexOf(table.folder().id());
    if (depth < 0) {
      return false;
    }
    Path path = Path.of(file.path());
    String inside = path.subpath(path.getNameCount() - depth - 1, path.getNameCount()).toString();
    return !inside.matches("(?s)(.*/)?[_.].*")
        && (inside.matches("(?s)[^/]+=.*/.*") || !table.partitionsAt(file).isEmpty());
  }

  private static boolean fits(EncodeOptions options, LocatedTable.Layout layout) {
    if (layout.format() == Format.UNKNOWN) {
      return true;
    }
    return switch (options.format()) {
      case PARQUET -> layout.format() == Format.PARQUET;
      case ORC -> layout.format() == Format.ORC;
      case JSONL ->
          layout.headerLines() == 0 && (layout.format() == Format.JSON_LINES || takesLines(layout));
      case CSV, TSV ->
          layout.headerLines() == (options.hasHeader() ? 1 : 0)
              && (takesLines(layout)
                  || layout.delimiter().equals(Optional.of(options.fieldDelimiter())));
      default -> false;
    };
  }

  private static boolean takesLines(LocatedTable.Layout layout) {
    return layout.format() == Format.LINES
        || (layout.format() == Format.DELIMITED && layout.delimiter().isEmpty());
  }

  private static String describe(LocatedTable.Layout layout) {
    return switch (layout.format()) {
      case PARQUET -> "Parquet";
      case ORC -> "ORC";
      case JSON_LINES -> "JSON lines";
      case OTHER, UNKNOWN -> "a format that export does not have";
      case DELIMITED, LINES -> {
        String delimiter =
            layout.delimiter().map(text -> "the delimiter '" + visible(text) + "' and ").orElse("");
        int lines = layout.headerLines();
        yield "text with "
            + delimiter
            + (lines == 0 ? "no header" : "a header of " + lines + " line(s)");
      }
    };
  }

  private static String visible(String delimiter) {
    return delimiter.replace("\1", "\\001").replace("\t", "\\t");
  }
}
