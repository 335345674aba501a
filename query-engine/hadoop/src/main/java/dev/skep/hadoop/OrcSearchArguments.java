package dev.skep.hadoop;

import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hiveql.pruning.ValueRanges;
import dev.skep.hiveql.pruning.ValueRanges.Range;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.io.sarg.PredicateLeaf;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgumentFactory;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.orc.OrcFile.WriterImplementation;
import org.apache.orc.OrcFile.WriterVersion;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/**
 * Tells ORC which row groups a scan can skip by their statistics and Bloom filters. Wherever those
 * may disagree with the values that are read, it asks for more. ORC itself ignores the statistics
 * of a column whose type has changed, unless only an integer or a string was widened.
 */
final class OrcSearchArguments {
  /** ORC tests every range and value against each row group, so more are joined into this many. */
  private static final int MAX_RANGES = 32;

  /** Statistics are not relied on outside these days: calendars differ before the first. */
  private static final LocalDate FIRST_DAY = LocalDate.of(1583, 1, 1);

  private static final LocalDate LAST_DAY = LocalDate.of(9999, 1, 1);

  /** More than any two zones differ by, and than the precision that statistics of times lack. */
  private static final int SPARE_DAYS = 2;

  /** Who wrote a file, as far as that decides which of its statistics can be trusted. */
  enum Trust {
    /** Files from before Hive 2.1, whose statistics had several faults. */
    NOTHING,
    /** Not from Java's writer. Others leave out one bound of long strings, for example. */
    INTEGERS_AND_DATES,
    EVERYTHING;

    static Trust in(OrcFooter footer) {
      WriterImplementation writer =
          WriterImplementation.from(footer.tail().getFooter().getWriter());
      WriterVersion version =
          WriterVersion.from(writer, footer.tail().getPostscript().getWriterVersion());
      if (writer == WriterImplementation.UNKNOWN || !version.includes(WriterVersion.HIVE_13083)) {
        return NOTHING;
      }
      return writer == WriterImplementation.ORC_JAVA ? EVERYTHING : INTEGERS_AND_DATES;
    }
  }

  private OrcSearchArguments() {}

  /** {@code row} is the schema that is read. Empty if nothing could be skipped. */
  static Optional<SearchArgument> of(
      OrcFiles.Selection selection, TypeDescription row, Trust trust) {
    SearchArgument.Builder builder = SearchArgumentFactory.newBuilder().startAnd();
    List<TypeDescription> declared = OrcTypes.schema(selection.columns()).getChildren();
    boolean any = false;
    for (int index : selection.used()) {
      ValueRanges wanted = selection.rangesOf(index);
      TypeDescription column = row.getChildren().get(index);
      PredicateLeaf.Type type = leafType(column, trust);
      // Writers have got hasNull wrong. And Spark's TIMESTAMP_NTZ is read as another type.
      if (type != null
          && !wanted.nulls()
          && !wanted.ranges().isEmpty()
          && column.equals(declared.get(index))) {
        // ORC takes a number for a column's id, so no name needs quoting.
        any |= add(builder, Integer.toString(column.getId()), type, wanted.ranges());
      }
    }
    return any ? Optional.of(builder.end().build()) : Optional.empty();
  }

  private static PredicateLeaf.@Nullable Type leafType(TypeDescription column, Trust trust) {
    PredicateLeaf.Type type =
        switch (column.getCategory()) {
          case BYTE, SHORT, INT, LONG -> PredicateLeaf.Type.LONG;
          case DATE -> PredicateLeaf.Type.DATE;
          case DECIMAL -> PredicateLeaf.Type.DECIMAL;
          case STRING -> PredicateLeaf.Type.STRING;
          case TIMESTAMP -> PredicateLeaf.Type.TIMESTAMP;
          default -> null;
        };
    boolean simple = type == PredicateLeaf.Type.LONG || type == PredicateLeaf.Type.DATE;
    return trust == Trust.EVERYTHING || (simple && trust == Trust.INTEGERS_AND_DATES) ? type : null;
  }

  /** Returns false, having added nothing, if the column may have any value. */
  private static boolean add(
      SearchArgument.Builder builder, String column, PredicateLeaf.Type type, List<Range> wanted) {
    List<Range> ranges = new ArrayList<>();
    int step = (wanted.size() + MAX_RANGES - 1) / MAX_RANGES;
    for (int i = 0; i < wanted.size(); i += step) {
      Range last = wanted.get(Math.min(i + step, wanted.size()) - 1);
      ranges.add(new Range(literal(wanted.get(i).lowest(), true), literal(last.highest(), false)));
    }
    if (ranges.contains(new Range(null, null))) {
      return false;
    }
    builder.startOr();
    for (Range range : ranges) {
      if (range.lowest() == null) {
        builder.lessThanEquals(column, type, range.highest());
      } else if (range.highest() == null) {
        builder.startNot().lessThan(column, type, range.lowest()).end();
      } else if (type != PredicateLeaf.Type.DECIMAL
          && Objects.equals(range.lowest(), range.highest())) {
        // Only this form uses a Bloom filter, which holds a decimal as text of some scale.
        builder.equals(column, type, range.lowest());
      } else {
        builder.between(column, type, range.lowest(), range.highest());
      }
    }
    builder.end();
    return true;
  }

  /** One end of a range as ORC takes it, at or beyond the given one. Null is open. */
  private static @Nullable Object literal(@Nullable Object end, boolean lower) {
    if (end instanceof String text) {
      return OrcValueFilter.isAscii(text) ? text : null;
    } else if (end instanceof BigDecimal number) {
      HiveDecimal decimal = HiveDecimal.create(number);
      boolean exact = decimal != null && decimal.bigDecimalValue().compareTo(number) == 0;
      return exact ? new HiveDecimalWritable(decimal) : null;
    } else if (end instanceof LocalDate date) {
      // Date.valueOf moves a day that the JVM's zone skipped to the next.
      LocalDate day = dayBeyond(date, lower, lower ? 1 : 0);
      return day == null ? null : Date.valueOf(day);
    } else if (end instanceof LocalDateTime time) {
      LocalDate day = dayBeyond(time.toLocalDate(), lower, SPARE_DAYS + (lower ? 0 : 1));
      return day == null ? null : Timestamp.from(day.atStartOfDay().toInstant(ZoneOffset.UTC));
    }
    return end;
  }

  private static @Nullable LocalDate dayBeyond(LocalDate day, boolean lower, int days) {
    if (day.isBefore(FIRST_DAY)) {
      return lower ? null : FIRST_DAY;
    } else if (day.isAfter(LAST_DAY)) {
      return lower ? LAST_DAY : null;
    }
    return lower ? day.minusDays(days) : day.plusDays(days);
  }
}
