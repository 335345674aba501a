package dev.skep.hiveql;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A Hive type. {@code toString} gives the text that DESCRIBE shows. */
public sealed interface HiveType {
  /** The type as it is written in a statement, with field names quoted. */
  default String sql() {
    return toString();
  }

  /** The types without parameters. VOID is the type of a bare NULL. */
  enum Primitive implements HiveType {
    VOID,
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP,
    /** TIMESTAMP WITH LOCAL TIME ZONE: an instant, which each session sees in its own zone. */
    TIMESTAMPLOCALTZ,
    INTERVAL_YEAR_MONTH,
    INTERVAL_DAY_TIME;

    @Override
    public String toString() {
      return this == TIMESTAMPLOCALTZ
          ? "timestamp with local time zone"
          : name().toLowerCase(Locale.ROOT);
    }
  }

  record DecimalType(int precision, int scale) implements HiveType {
    public static final int MAX_PRECISION = 38;

    @Override
    public String toString() {
      return "decimal(" + precision + "," + scale + ")";
    }
  }

  record CharType(int length) implements HiveType {
    @Override
    public String toString() {
      return "char(" + length + ")";
    }
  }

  record VarcharType(int length) implements HiveType {
    @Override
    public String toString() {
      return "varchar(" + length + ")";
    }
  }

  record ArrayType(HiveType element) implements HiveType {
    @Override
    public String sql() {
      return "array<" + element.sql() + ">";
    }

    @Override
    public String toString() {
      return "array<" + element + ">";
    }
  }

  record MapType(HiveType key, HiveType value) implements HiveType {
    @Override
    public String sql() {
      return "map<" + key.sql() + "," + value.sql() + ">";
    }

    @Override
    public String toString() {
      return "map<" + key + "," + value + ">";
    }
  }

  record StructType(List<Column> fields) implements HiveType {
    public StructType {
      fields = List.copyOf(fields);
    }

    @Override
    public String sql() {
      return describe(field -> Quoting.name(field.name()) + ":" + field.type().sql());
    }

    @Override
    public String toString() {
      return describe(field -> field.name() + ":" + field.type());
    }

    private String describe(Function<Column, String> field) {
      return fields.stream().map(field).collect(Collectors.joining(",", "struct<", ">"));
    }
  }

  default boolean isIntegral() {
    return this == Primitive.TINYINT
        || this == Primitive.SMALLINT
        || this == Primitive.INT
        || this == Primitive.BIGINT;
  }

  default boolean isFloating() {
    return this == Primitive.FLOAT || this == Primitive.DOUBLE;
  }

  default boolean isNumeric() {
    return isIntegral() || isFloating() || this instanceof DecimalType;
  }

  default boolean isText() {
    return this == Primitive.STRING || this instanceof CharType || this instanceof VarcharType;
  }

  default boolean isTemporal() {
    return this == Primitive.DATE || this == Primitive.TIMESTAMP;
  }

  default boolean isComplex() {
    return this instanceof ArrayType || this instanceof MapType || this instanceof StructType;
  }

  /** Whether it is TIMESTAMP WITH LOCAL TIME ZONE, or has one at any depth. */
  default boolean holdsInstants() {
    return !equals(replaceInstants(Primitive.STRING));
  }

  /** This type with another in the place of each TIMESTAMP WITH LOCAL TIME ZONE. */
  default HiveType replaceInstants(HiveType other) {
    return mapLeaves(leaf -> leaf == Primitive.TIMESTAMPLOCALTZ ? other : leaf);
  }

  /** This type with each type in it that is not complex changed. */
  default HiveType mapLeaves(UnaryOperator<HiveType> change) {
    if (this instanceof ArrayType array) {
      return new ArrayType(array.element().mapLeaves(change));
    } else if (this instanceof MapType map) {
      return new MapType(map.key().mapLeaves(change), map.value().mapLeaves(change));
    } else if (this instanceof StructType struct) {
      return new StructType(
          struct.fields().stream()
              .map(field -> new Column(field.name(), field.type().mapLeaves(change)))
              .toList());
    }
    return change.apply(this);
  }
}
