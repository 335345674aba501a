package dev.skep.embedded.query;

import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.pruning.ValueRanges;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Compares the text of a partition's value with ranges, without a query. */
final class PartitionValues {
  private PartitionValues() {}

  static boolean areReadable(HiveType type) {
    return type == Primitive.STRING || type == Primitive.DATE || type.isIntegral();
  }

  static boolean mayBeIn(ValueRanges ranges, @Nullable String text, HiveType type) {
    if (text == null) {
      return true;
    } else if (type != Primitive.STRING && text.equals(PartitionSpec.DEFAULT_VALUE)) {
      return ranges.nulls();
    }
    try {
      Object value =
          type == Primitive.STRING
              ? text
              : type == Primitive.DATE ? LocalDate.parse(text) : Long.valueOf(text);
      return ranges.overlaps(value, value);
    } catch (NumberFormatException | DateTimeParseException otherSpelling) {
      return true;
    }
  }
}
