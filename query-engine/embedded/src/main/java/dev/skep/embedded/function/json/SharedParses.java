package dev.skep.embedded.function.json;

import static dev.skep.hiveql.type.HiveType.Primitive.STRING;

import dev.skep.embedded.StatementContext;
import dev.skep.embedded.expression.CallSite;
import dev.skep.hiveql.plan.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Makes a statement's get_json_object calls on one value share a parse. Each call is written as one
 * element of the same list, once all the paths are known, and DuckDB computes that list once.
 */
final class SharedParses {
  private final StatementContext context;
  private final Map<Expr, List<JsonPath>> pathsByValue = new HashMap<>();

  private SharedParses(StatementContext context) {
    this.context = context;
  }

  static SharedParses of(StatementContext context) {
    return context.perStatement(SharedParses.class, () -> new SharedParses(context));
  }

  /** Nothing for a path that DuckDB cannot follow, which would send the others to Java too. */
  Optional<Expr> extract(CallSite call, List<Expr> arguments, JsonPath path) {
    if (NativePath.of(path).isEmpty()) {
      return Optional.empty();
    }
    Expr json = arguments.get(0);
    List<JsonPath> paths = pathsByValue.computeIfAbsent(json, key -> new ArrayList<>());
    if (!paths.contains(path)) {
      paths.add(path);
    }
    return Optional.of(
        call.lateSql(STRING, new Element(this, json, paths.indexOf(path)), arguments));
  }

  private record Element(SharedParses parses, Expr json, int index) implements Supplier<String> {
    @Override
    public String get() {
      List<JsonPath> all = Objects.requireNonNull(parses.pathsByValue.get(json));
      int first = index - index % Extraction.MAX_PATHS;
      List<JsonPath> group = all.subList(first, Math.min(all.size(), first + Extraction.MAX_PATHS));
      return "list_extract("
          + Extraction.template(parses.context, group)
          + ", "
          + (index - first + 1)
          + ")";
    }
  }
}
