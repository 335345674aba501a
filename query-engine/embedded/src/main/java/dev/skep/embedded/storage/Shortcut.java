package dev.skep.embedded.storage;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Takes the rows of some keys out of a running query, in any order, and writes their files. */
interface Shortcut {
  /** Takes no rows. */
  Shortcut NONE = new Shortcut() {};

  /** The rows that it leaves, for one run. What it took from an earlier run is given up. */
  default String rest(String query) {
    return query;
  }

  /** Those whose rows it has taken. */
  default Set<List<String>> keys() {
    return Set.of();
  }

  /**
   * The files of each key, its own and those of the rest.
   *
   * @param writeRest runs a query that {@link #rest} gave
   */
  default Map<List<String>, List<CopiedFile>> write(
      Supplier<Map<List<String>, List<CopiedFile>>> writeRest) {
    return writeRest.get();
  }
}
