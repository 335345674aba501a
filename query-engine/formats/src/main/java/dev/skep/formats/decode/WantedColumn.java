package dev.skep.formats.decode;

import dev.skep.hiveql.Column;
import java.util.Optional;

/**
 * A column of the result.
 *
 * @param from what the source calls it, if not by its name; in JSON, perhaps a dotted path
 * @param optional whether a source may lack it, which makes it NULL
 */
public record WantedColumn(Column column, Optional<String> from, boolean optional) {
  public static WantedColumn of(Column column) {
    return new WantedColumn(column, Optional.empty(), false);
  }

  String sourceName() {
    return from.orElse(column.name());
  }
}
