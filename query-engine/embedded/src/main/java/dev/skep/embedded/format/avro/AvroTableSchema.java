package dev.skep.embedded.format.avro;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.SchemaSource;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.CharType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.MapType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.HiveType.StructType;
import dev.skep.hiveql.HiveType.VarcharType;
import dev.skep.hiveql.Position;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The Avro record of a table's rows.
 *
 * @param isGiven whether a property gives it. If not, it is made from the columns as Hive makes it
 */
record AvroTableSchema(Schema record, boolean isGiven) {
  static AvroTableSchema of(TableDefinition table, Position position) {
    return AvroFileFormat.schemaSourceOf(table)
        .map(source -> new AvroTableSchema(parse(source, table, position), true))
        .orElseGet(() -> new AvroTableSchema(new Generator(position).table(table), false));
  }

  static Schema parse(SchemaSource source, TableDefinition table, Position position) {
    String text = source.text(table, position);
    String what = "The " + source.key() + " of " + table.name();
    try {
      // Hive accepts a default that does not fit its type, as many schemas in use have.
      Schema schema = new Schema.Parser().setValidateDefaults(false).parse(text);
      if (schema.getType() != Schema.Type.RECORD) {
        throw new HiveQlException(Code.INVALID, position, what + " must be a record.");
      }
      return schema;
    } catch (AvroRuntimeException | IllegalArgumentException | NullPointerException e) {
      // Avro throws the last of these for a type that it does not know.
      String reason =
          e.getCause() instanceof JsonProcessingException json
              ? json.getOriginalMessage()
              : e.getMessage();
      throw new HiveQlException(Code.INVALID, position, what + " is not an Avro schema: " + reason);
    }
  }

  /** A nullable field that holds a column. */
  static Schema.Field field(String name, HiveType type, Position position) {
    return new Generator(position).field(name, type, null);
  }

  private static final class Generator {
    private final Position position;
    private int records;

    Generator(Position position) {
      this.position = position;
    }

    Schema table(TableDefinition table) {
      List<Schema.Field> fields = new ArrayList<>();
      for (TableColumn column : table.columns()) {
        fields.add(field(column.name(), column.type(), column.comment().orElse(null)));
      }
      String name = AvroFileFormat.property(table, "avro.schema.name").orElse(table.name().table());
      String namespace =
          AvroFileFormat.property(table, "avro.schema.namespace").orElse(table.name().database());
      String doc =
          AvroFileFormat.property(table, "avro.schema.doc")
              .orElse(table.properties().get("comment"));
      return Schema.createRecord(legal(name), doc, legal(namespace), false, fields);
    }

    /** No reader depends on the name of a row's record, so a table's name is made to fit. */
    private static String legal(String name) {
      return name.replaceAll("[^\\w.]", "_").replaceAll("(^|\\.)(?=\\d|\\.|$)", "$1_");
    }

    Schema.Field field(String name, HiveType type, @Nullable String doc) {
      Schema schema = nullable(type, name);
      try {
        return new Schema.Field(name, schema, doc, JsonProperties.NULL_VALUE);
      } catch (AvroRuntimeException e) {
        throw new HiveQlException(
            Code.INVALID,
            position,
            "Avro cannot hold the name '%s'. Use letters, digits and _, and start with no digit."
                .formatted(name));
      }
    }

    private Schema nullable(HiveType type, String name) {
      Schema none = Schema.create(Schema.Type.NULL);
      return type == Primitive.VOID ? none : Schema.createUnion(none, schema(type, name));
    }

    private Schema schema(HiveType type, String name) {
      if (type instanceof ArrayType array) {
        return Schema.createArray(nullable(array.element(), name));
      } else if (type instanceof MapType map && map.key() == Primitive.STRING) {
        return Schema.createMap(nullable(map.value(), name));
      } else if (type instanceof StructType struct) {
        List<Schema.Field> fields =
            struct.fields().stream().map(field -> field(field.name(), field.type(), null)).toList();
        return Schema.createRecord("record_" + records++, null, null, false, fields);
      } else if (type instanceof DecimalType decimal) {
        return LogicalTypes.decimal(decimal.precision(), decimal.scale())
            .addToSchema(Schema.create(Schema.Type.BYTES));
      } else if (type instanceof CharType fixed) {
        return boundedText("char", fixed.length());
      } else if (type instanceof VarcharType bounded) {
        return boundedText("varchar", bounded.length());
      } else if (type instanceof Primitive primitive) {
        return switch (primitive) {
          case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
          case TINYINT, SMALLINT, INT -> Schema.create(Schema.Type.INT);
          case BIGINT -> Schema.create(Schema.Type.LONG);
          case FLOAT -> Schema.create(Schema.Type.FLOAT);
          case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
          case STRING -> Schema.create(Schema.Type.STRING);
          case BINARY -> Schema.create(Schema.Type.BYTES);
          case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
          case TIMESTAMP ->
              LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
          default -> throw unsupported(type, name);
        };
      }
      throw unsupported(type, name);
    }

    private static Schema boundedText(String kind, int length) {
      Schema schema = Schema.create(Schema.Type.STRING);
      schema.addProp(SchemaColumns.LOGICAL_TYPE, kind);
      schema.addProp(SchemaColumns.MAX_LENGTH, length);
      return schema;
    }

    private HiveQlException unsupported(HiveType type, String name) {
      String advice = type instanceof MapType ? " The keys of its maps are of type STRING." : "";
      return new HiveQlException(
          Code.UNSUPPORTED,
          position,
          "Avro cannot hold the " + type + " in " + name + "." + advice);
    }
  }
}
