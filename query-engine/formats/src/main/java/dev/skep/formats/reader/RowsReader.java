package dev.skep.formats.reader;

import dev.skep.formats.TypedRows;
import dev.skep.formats.TypedRows.Heading;
import dev.skep.formats.value.JsonValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads rows whose values have types, and converts them by the same rules as text. */
public final class RowsReader {
  private static final int ROWS_PER_HEARTBEAT = 256;

  private final ReadContext context;
  private final TypedRows source;
  private final List<Heading> headings;
  private final List<String> names;
  private List<HeldRow> held = new ArrayList<>();
  private long heldBytes;
  private long submitted;

  public RowsReader(ReadContext context, TypedRows source) throws IOException {
    this.context = context;
    this.source = source;
    headings = source.headings();
    names = headings.stream().map(Heading::name).toList();
  }

  public void read() throws IOException {
    Binding binding = bind(UnaryOperator.identity());
    if (needsRows(binding)) {
      readRows(binding);
    }
  }

  /** {@code header} maps the source's column names to the names that are matched. */
  public Binding bind(UnaryOperator<List<String>> header) {
    return context.bind(context.name(), header.apply(names), Set.of());
  }

  public boolean needsRows(Binding binding) {
    return context.pass().needsRows(context.source(), headings, binding);
  }

  /** This thread only fetches the rows, and others convert them, so the source seldom waits. */
  public void readRows(Binding binding) throws IOException {
    if (source instanceof HeldRow.Source holding) {
      holding.forEachHeld(row -> hold(row, binding));
    } else {
      source.forEach(row -> hold(HeldRow.of(row), binding));
    }
    submit(binding);
    context.workers().finishAll();
  }

  private void hold(HeldRow row, Binding binding) throws IOException {
    held.add(row);
    heldBytes += row.bytes();
    if (heldBytes >= context.limits().batchBytes()) {
      submit(binding);
    } else if (held.size() % ROWS_PER_HEARTBEAT == 0) {
      context.monitor().advanced();
    }
  }

  private void submit(Binding binding) throws IOException {
    List<HeldRow> batch = held;
    long before = submitted;
    submitted += batch.size();
    held = new ArrayList<>();
    heldBytes = 0;
    context.submit(
        rows -> {
          BoundSink sink = new BoundSink(binding, rows);
          long number = before;
          for (HeldRow row : batch) {
            sink.add(++number, row, () -> asJson(row.values()));
          }
          return batch.size();
        },
        false);
  }

  private String asJson(@Nullable Object[] row) {
    Map<String, @Nullable Object> record = new LinkedHashMap<>();
    for (int i = 0; i < row.length; i++) {
      record.put(names.get(i), row[i]);
    }
    return JsonValues.text(record);
  }
}
