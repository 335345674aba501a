package dev.skep.cluster.client;

import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.parser.ReservedWords;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.type.HiveType;
import java.util.Optional;

/** Reads the types that a cluster names. */
public final class TypeNames {
  private TypeNames() {}

  /** Empty for a type that Skep does not have, such as a union. */
  public static Optional<HiveType> parse(String name) {
    // A cluster prints the names of a struct's fields bare, even if they are keywords.
    String quoted = name.replaceAll("([<,])([^<>,:`]+):", "$1`$2`:");
    try {
      return Optional.of(new SqlParser(ReservedWords.PERMISSIVE).type(SqlText.ofFile(quoted, "")));
    } catch (HiveQlException unknown) {
      return Optional.empty();
    }
  }

  /** The same, with a value of any other type taken as its text. */
  public static HiveType parseOrText(String name) {
    return parse(name).orElse(HiveType.Primitive.STRING);
  }
}
