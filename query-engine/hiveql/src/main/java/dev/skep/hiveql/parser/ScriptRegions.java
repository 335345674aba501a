package dev.skep.hiveql.parser;

import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.grammar.HiveQlParser;
import java.util.BitSet;
import org.antlr.v4.runtime.Token;

/** Which characters of a script the parser takes for code, for strings, and for neither. */
public final class ScriptRegions {
  private final BitSet significant = new BitSet();
  private final BitSet strings = new BitSet();

  public ScriptRegions(SqlText script) {
    String text = script.text();
    Scripts.forEachStatement(
        text,
        (start, end) -> {
          if (Scripts.isCommand(text, start)) {
            markCommand(text, start, end);
          } else if (Scripts.echoed(script.slice(start, end)).isEmpty()) {
            markTokens(script.slice(start, end), start);
          }
        });
  }

  private void markCommand(String text, int start, int end) {
    for (int at = start; at < end; ) {
      int next = Scripts.endOfUnit(text, at, false);
      if (!text.startsWith("--", at)) {
        mark(at, next, text.charAt(at) == '\'' || text.charAt(at) == '"');
      }
      at = next;
    }
  }

  private void markTokens(SqlText statement, int offset) {
    for (Token token : Tokens.of(statement)) {
      if (token.getType() != Token.EOF) {
        mark(
            offset + token.getStartIndex(),
            offset + token.getStopIndex() + 1,
            token.getType() == HiveQlParser.STRING);
      }
    }
  }

  private void mark(int start, int end, boolean string) {
    significant.set(start, end);
    strings.set(start, end, string);
  }

  /** Whether a character is in a comment or an {@code !echo}, or is space between tokens. */
  public boolean isIgnored(int offset) {
    return !significant.get(offset);
  }

  public boolean isInString(int offset) {
    return strings.get(offset);
  }
}
