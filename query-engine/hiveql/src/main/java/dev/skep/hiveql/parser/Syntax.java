package dev.skep.hiveql.parser;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;

/**
 * A stretch of a statement's text as the grammar divides it, for changing one part and keeping the
 * rest as it was written.
 *
 * @param kind the grammar's rule or label, as {@code SortItem}, or a token's text in upper case
 * @param end the offset after its last character
 */
public record Syntax(String kind, int start, int end, List<Syntax> parts) {
  static Syntax of(ParserRuleContext context) {
    List<Syntax> parts = new ArrayList<>();
    for (int i = 0; i < context.getChildCount(); i++) {
      ParseTree child = context.getChild(i);
      if (child instanceof TerminalNode terminal) {
        Token token = terminal.getSymbol();
        String kind = token.getText().toUpperCase(Locale.ROOT);
        parts.add(new Syntax(kind, token.getStartIndex(), token.getStopIndex() + 1, List.of()));
      } else if (child.getChildCount() > 0) {
        Syntax part = of((ParserRuleContext) child);
        if (!part.parts.isEmpty()) {
          parts.add(part);
        }
      }
    }
    String rule = context.getClass().getSimpleName();
    String kind = rule.substring(0, rule.length() - "Context".length());
    return parts.isEmpty()
        ? new Syntax(kind, 0, 0, parts)
        : new Syntax(kind, parts.get(0).start, parts.get(parts.size() - 1).end, parts);
  }

  public boolean is(String wanted) {
    return kind.equals(wanted);
  }

  /** Its direct parts of a kind. */
  public List<Syntax> all(String wanted) {
    return parts.stream().filter(part -> part.is(wanted)).toList();
  }

  public Optional<Syntax> first(String wanted) {
    return all(wanted).stream().findFirst();
  }

  /** The outermost stretch of a kind that starts at an offset, at any depth. */
  public Optional<Syntax> at(int offset, String wanted) {
    if (start == offset && is(wanted)) {
      return Optional.of(this);
    }
    for (Syntax part : parts) {
      if (part.start <= offset && offset < part.end) {
        return part.at(offset, wanted);
      }
    }
    return Optional.empty();
  }
}
