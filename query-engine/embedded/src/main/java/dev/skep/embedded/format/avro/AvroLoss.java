package dev.skep.embedded.format.avro;

import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.format.ColumnLoss;
import dev.skep.embedded.format.FileCopy;
import dev.skep.embedded.format.FormatContext;
import dev.skep.formats.avrofile.AvroFile;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;

/** Compares the schema in an Avro file's header with the table's. */
final class AvroLoss {
  private AvroLoss() {}

  static Optional<String> of(FormatContext context, FileCopy file) throws IOException {
    GenericDatumReader<Object> header = new GenericDatumReader<>();
    boolean notesZone;
    try (AvroFile<Object> opened = new AvroFile<>(file.original().file().localFile(), header)) {
      notesZone = opened.notes(false).zone().isPresent();
    }
    AvroTableSchema table = AvroTableSchema.of(file.table(), context.position());
    List<TableColumn> stored = SchemaColumns.of(header.getSchema(), context.position());
    for (Schema.Field field : header.getSchema().getFields()) {
      Column column = stored.get(field.pos()).column();
      Optional<String> loss =
          table.isGiven()
              ? against(field, table.record())
              : ColumnLoss.of(column, ColumnLoss.named(column.name(), file.table()));
      if (loss.isPresent()) {
        return loss;
      } else if (!notesZone && hasTimestamps(column.type())) {
        return Optional.of(ColumnLoss.instants(column.name()));
      }
    }
    return Optional.empty();
  }

  /** Avro's own rules would drop unknown members and symbols without a sign. */
  private static Optional<String> against(Schema.Field stored, Schema table) {
    Schema.Field declared = table.getField(stored.name());
    if (declared == null) {
      return Optional.of("the table's schema lacks its field " + stored.name());
    }
    return SchemaColumns.withoutNull(declared.schema())
            .equals(SchemaColumns.withoutNull(stored.schema()))
        ? Optional.empty()
        : Optional.of("its field " + stored.name() + " has another type in the table's schema");
  }

  private static boolean hasTimestamps(HiveType type) {
    return !type.equals(
        type.mapLeaves(
            leaf -> leaf == HiveType.Primitive.TIMESTAMP ? HiveType.Primitive.DATE : leaf));
  }
}
