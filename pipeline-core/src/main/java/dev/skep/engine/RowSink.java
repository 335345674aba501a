package dev.skep.engine;

import dev.skep.hiveql.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Receives rows from an engine as they are computed. The session service gathers them into pages.
 */
@FunctionalInterface
public interface RowSink {
  RowSink DISCARD = row -> {};

  /** A result starts. */
  default void begin(List<Column> columns) {}

  /** Each value is Hive's text for it, or null for NULL. */
  void row(List<@Nullable String> values);

  /** Several rows at once, from an engine that holds them so. Valid until the call returns. */
  default void page(ResultPage page) {
    for (int row = 0; row < page.rowCount(); row++) {
      List<@Nullable String> values = new ArrayList<>();
      for (int column = 0; column < page.columns().size(); column++) {
        values.add(page.text(row, column));
      }
      row(values);
    }
  }

  /** The result is complete. */
  default void end() {}
}
