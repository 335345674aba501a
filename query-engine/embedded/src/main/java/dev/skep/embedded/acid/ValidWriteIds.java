package dev.skep.embedded.acid;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which writes to a transactional table have committed: all up to the high watermark, except the
 * open and the aborted ones. Only Hive's metastore knows this.
 */
public record ValidWriteIds(long highWatermark, Set<Long> open, Set<Long> aborted) {
  /** The table property that holds a list, named as Hive's jobs name it. */
  public static final String PROPERTY = "hive.txn.valid.writeids";

  /** The text of Hive's ValidReaderWriteIdList. */
  static final String FORM = "TABLE:HIGH_WATERMARK:LOWEST_OPEN:OPEN_IDS:ABORTED_IDS";

  private static final Pattern TEXT =
      Pattern.compile("[^:$]*:(\\d+):(\\d*)(?::([\\d,]*)(?::([\\d,]*))?)?");

  /**
   * The list in a table's properties.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  public static Optional<ValidWriteIds> of(Map<String, String> properties) {
    return Optional.ofNullable(properties.get(PROPERTY)).map(ValidWriteIds::parse);
  }

  private static ValidWriteIds parse(String text) {
    Matcher parts = TEXT.matcher(text.strip());
    if (!parts.matches()) {
      throw malformed(text);
    }
    try {
      var ids =
          new ValidWriteIds(
              Long.parseLong(parts.group(1)), numbers(parts.group(3)), numbers(parts.group(4)));
      // An id that is only in the third field was most likely meant for one of the lists.
      long lowestOpen = parts.group(2).isEmpty() ? Long.MAX_VALUE : Long.parseLong(parts.group(2));
      if (lowestOpen != Long.MAX_VALUE && ids.isCommitted(lowestOpen)) {
        throw malformed(text);
      }
      return ids;
    } catch (NumberFormatException e) {
      throw malformed(text);
    }
  }

  private static Set<Long> numbers(@Nullable String list) {
    return list == null || list.isEmpty()
        ? Set.of()
        : Arrays.stream(list.split(",")).map(Long::valueOf).collect(Collectors.toSet());
  }

  private static IllegalArgumentException malformed(String text) {
    return new IllegalArgumentException(
        "%s must be %s, such as 'shop.orders:12:9:9,11:5' or 'shop.orders:12:::', but is '%s'."
            .formatted(PROPERTY, FORM, text));
  }

  boolean isCommitted(long writeId) {
    return writeId <= highWatermark && !open.contains(writeId) && !aborted.contains(writeId);
  }

  /** The open and the aborted writes among those of a {@link WriteFolder}, in order. */
  public List<Long> uncommittedIn(String folder) {
    return WriteFolder.parse(folder).stream()
        .flatMap(each -> uncommitted(each.first(), each.last()).stream())
        .sorted()
        .toList();
  }

  /** The open and the aborted writes within a range, both ends included. */
  Set<Long> uncommitted(long first, long last) {
    return Stream.concat(open.stream(), aborted.stream())
        .filter(id -> id >= first && id <= last)
        .collect(Collectors.toSet());
  }
}
