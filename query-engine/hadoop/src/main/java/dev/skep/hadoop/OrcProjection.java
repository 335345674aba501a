package dev.skep.hadoop;

import dev.skep.duckdb.vector.RowBuffer;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hadoop.OrcSearchArguments.Trust;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.SchemaEvolution;

/** How one scan reads the files that have one schema. Their splits share it, and its buffers. */
final class OrcProjection {
  /**
   * What a split is read through.
   *
   * @param vectors those of {@code batch} that hold the table's columns
   */
  record Buffers(
      VectorizedRowBatch batch,
      List<ColumnVector> vectors,
      List<OrcValueFilter> filters,
      OrcColumnCopier copier,
      RowBuffer rows) {}

  private final OrcFiles.Selection selection;
  private final boolean events;
  private final boolean[] included;
  private final Reader.Options options;
  private final OrcTimestamps timestamps;
  private final Map<Trust, Optional<SearchArgument>> arguments = new ConcurrentHashMap<>();
  private final Queue<Buffers> idle = new ConcurrentLinkedQueue<>();

  /**
   * @throws IllegalArgumentException if the file's columns cannot be read as the table's
   */
  OrcProjection(OrcFooter footer, OrcFiles.Selection selection, Configuration configuration) {
    this.selection = selection;
    this.events = footer.holdsEvents();
    TypeDescription schema = OrcTypes.schema(selection.columns());
    TypeDescription row = schema;
    if (events) {
      schema = SchemaEvolution.createEventSchema(row);
      row = schema.getChildren().get(AcidEvents.ROW);
    }
    this.included = new boolean[schema.getMaximumId() + 1];
    Arrays.fill(included, 0, row.getId() + 1, true);
    for (int index : selection.used()) {
      TypeDescription column = row.getChildren().get(index);
      Arrays.fill(included, column.getId(), column.getMaximumId() + 1, true);
    }
    this.options =
        new Reader.Options(configuration)
            .schema(schema)
            .include(included)
            .isSchemaEvolutionCaseAware(false)
            .forcePositionalEvolution(selection.byPosition());
    this.timestamps = new OrcTimestamps(footer.schema(), options, selection.zone());
    options.schema(timestamps.schema());
    // This also numbers the schema's types, before several threads use it.
    idle.add(newBuffers());
  }

  OrcFiles.Selection selection() {
    return selection;
  }

  OrcTimestamps timestamps() {
    return timestamps;
  }

  Reader.Options options(OrcSplit split) {
    StripeInformation stripe = split.stripe();
    Reader.Options own = options.clone().range(stripe.getOffset(), stripe.getLength());
    int group = split.footer().rowGroupRows(stripe);
    // A skipped event could be an update, which must be refused. A lone row group's statistics
    // take about as long to read as its rows.
    if (!events && group > 0 && stripe.getNumberOfRows() > group) {
      arguments
          .computeIfAbsent(
              Trust.in(split.footer()),
              trust -> OrcSearchArguments.of(selection, timestamps.schema(), trust))
          .ifPresent(argument -> own.searchArgument(argument, null));
    }
    return own;
  }

  Buffers takeBuffers() {
    Buffers buffers = idle.poll();
    return buffers == null ? newBuffers() : buffers;
  }

  void giveBack(Buffers buffers) {
    idle.add(buffers);
  }

  private static ColumnVector newVector(TypeDescription type) {
    TypeDescription alone = TypeDescription.createStruct().addField("column", type.clone());
    return OrcTypes.newBatch(alone, OrcTypes.CHUNK_ROWS).cols[0];
  }

  private Buffers newBuffers() {
    List<TypeDescription> types = timestamps.schema().getChildren();
    VectorizedRowBatch batch = new VectorizedRowBatch(types.size(), OrcTypes.CHUNK_ROWS);
    for (int i = 0; i < types.size(); i++) {
      // ORC passes over a column that has no vector.
      if (included[types.get(i).getId()]) {
        batch.cols[i] = newVector(types.get(i));
      }
    }
    ColumnVector[] vectors =
        events ? ((StructColumnVector) batch.cols[AcidEvents.ROW]).fields : batch.cols;
    return new Buffers(
        batch,
        Arrays.asList(vectors),
        OrcValueFilter.of(selection),
        new OrcColumnCopier(batch),
        new RowBuffer(selection.usedTypes()));
  }
}
