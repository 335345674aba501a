package dev.skep.hiveql.tree;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Flattens a node's parts, each a node, a list of parts or absent, into its children. */
final class Children {
  private Children() {}

  static List<Node> of(@Nullable Object... parts) {
    List<Node> children = new ArrayList<>();
    for (Object part : parts) {
      add(part, children);
    }
    return children;
  }

  private static void add(@Nullable Object part, List<Node> children) {
    if (part instanceof List<?> list) {
      list.forEach(element -> add(element, children));
    } else if (part != null) {
      children.add((Node) part);
    }
  }
}
