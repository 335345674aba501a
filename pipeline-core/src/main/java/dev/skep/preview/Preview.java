package dev.skep.preview;

import dev.skep.engine.QueryEngine;
import dev.skep.engine.SessionOptions;
import java.util.List;
import java.util.Set;

/** An engine that publishes nothing, and compares what it has written with what is stored. */
public interface Preview extends QueryEngine {
  /**
   * Compares each table that has been written, defined or dropped, in order of their names.
   *
   * @param key pairs the rows of the tables that have all these columns
   * @param ignored the columns whose values are not compared
   */
  List<TableDiff> compare(SessionOptions options, List<String> key, Set<String> ignored);

  /** What was left out, and what may differ from run to run. */
  List<String> notes();

  /** Why the computed rows may not be those of a real run. With any, nothing is proven. */
  List<String> doubts();
}
