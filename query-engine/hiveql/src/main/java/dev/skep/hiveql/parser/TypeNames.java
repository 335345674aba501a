package dev.skep.hiveql.parser;

import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.SqlText;
import java.util.Optional;

/** Parses the type names that a cluster prints. */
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

  /** Like {@link #parse}, but STRING for a type that Skep does not have. */
  public static HiveType parseOrText(String name) {
    return parse(name).orElse(HiveType.Primitive.STRING);
  }
}
