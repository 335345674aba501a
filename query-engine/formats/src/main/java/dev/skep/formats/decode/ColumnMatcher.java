package dev.skep.formats.decode;

import dev.skep.formats.FormatException;
import dev.skep.formats.value.Names;
import dev.skep.hiveql.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Matches the wanted columns to a source's, by name. With none wanted, it takes them all. */
final class ColumnMatcher {
  private final List<WantedColumn> wanted;
  private final List<String> names;
  private final List<String> keys;

  ColumnMatcher(List<WantedColumn> wanted) {
    this.wanted = wanted;
    names = wanted.stream().map(column -> column.column().name()).toList();
    keys = wanted.stream().map(column -> Names.key(column.sourceName())).toList();
  }

  List<WantedColumn> wanted() {
    return wanted;
  }

  /** How many of the wanted columns a row would name, if it were the header. */
  int score(List<String> cells) {
    Set<String> given = cells.stream().map(Names::key).collect(Collectors.toSet());
    return (int) keys.stream().filter(key -> !key.isEmpty() && given.contains(key)).count();
  }

  /** For a source without a header. */
  Binding byPosition(int width) {
    List<String> columns = wanted.isEmpty() ? Names.columns(Collections.nCopies(width, "")) : names;
    return new Binding(columns, IntStream.range(0, columns.size()).toArray(), List.of());
  }

  /**
   * Leaves a column absent if the header lacks it.
   *
   * @param ignored the positions of cells that are no column
   */
  Binding bind(String source, List<String> header, Set<Integer> ignored) {
    int[] cells = IntStream.range(0, header.size()).filter(i -> !ignored.contains(i)).toArray();
    if (wanted.isEmpty()) {
      List<String> all = Names.columns(header);
      return new Binding(IntStream.of(cells).mapToObj(all::get).toList(), cells, List.of());
    }
    Map<String, List<Integer>> byKey = new HashMap<>();
    for (int cell : cells) {
      byKey.computeIfAbsent(Names.key(header.get(cell)), key -> new ArrayList<>()).add(cell);
    }
    boolean plain = byKey.size() == cells.length && !byKey.containsKey("");
    List<String> numbered = plain ? List.of() : Names.columns(header);
    int[] positions = new int[wanted.size()];
    boolean[] used = new boolean[header.size()];
    for (int i = 0; i < positions.length; i++) {
      List<Integer> alike = byKey.getOrDefault(keys.get(i), List.of());
      positions[i] = find(source, wanted.get(i).sourceName(), alike, header, numbered);
      if (positions[i] != Binding.ABSENT) {
        used[positions[i]] = true;
      }
    }
    List<String> unread =
        IntStream.of(cells)
            .filter(cell -> !used[cell])
            .mapToObj(cell -> (header.get(cell).isBlank() ? numbered : header).get(cell))
            .toList();
    return new Binding(names, positions, unread);
  }

  private int find(
      String source, String name, List<Integer> alike, List<String> header, List<String> numbered) {
    if (alike.size() == 1) {
      return alike.get(0);
    }
    List<Integer> exact = alike.stream().filter(i -> header.get(i).strip().equals(name)).toList();
    if (exact.size() == 1) {
      return exact.get(0);
    }
    if (alike.isEmpty() || names.contains(name + "_2")) {
      return numbered.indexOf(name);
    }
    throw new FormatException(
        source,
        "The column "
            + name
            + " could be any of "
            + Names.list(alike.stream().map(header::get).toList())
            + ". Give its exact heading as {type, from}, or declare "
            + name
            + "_2 as well for the second.");
  }

  /** Fails if the binding lacks a column that is not optional. */
  void requireAll(String place, Binding binding, List<String> header) {
    List<String> missing = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      if (binding.positions[i] == Binding.ABSENT && !wanted.get(i).optional()) {
        missing.add(wanted.get(i).sourceName());
      }
    }
    if (!missing.isEmpty()) {
      throw missing(place, missing, header, binding.unread);
    }
  }

  FormatException missing(
      String place, List<String> missing, Collection<String> found, Collection<String> unread) {
    String mend =
        " If it was renamed, declare it as {type, from}; if it may be absent, as {type, optional: true}."
            + (missing.size() == wanted.size()
                ? " If the file has another shape, set format, header, delimiter or records."
                : "");
    return new FormatException(
        place,
        (missing.size() == 1 ? "There is no column " : "There are no columns ")
            + String.join(", ", missing)
            + "; it has "
            + Names.list(found)
            + "."
            + Spelling.didYouMean(missing.get(0), unread)
            + mend);
  }
}
