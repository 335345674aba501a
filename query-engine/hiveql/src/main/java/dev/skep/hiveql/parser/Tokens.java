package dev.skep.hiveql.parser;

import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.grammar.HiveQlLexer;
import dev.skep.hiveql.grammar.HiveQlParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.antlr.v4.runtime.ANTLRInputStream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** Cuts text into tokens, and refuses what nests too deeply before any recursion sees it. */
final class Tokens {
  private static final Map<String, Integer> KEYWORDS = keywords();

  private Tokens() {}

  /** The last token is EOF. */
  @SuppressWarnings("deprecation") // Its successor counts code points, and SqlText counts chars.
  static List<Token> of(SqlText text) {
    HiveQlLexer lexer = new HiveQlLexer(new ANTLRInputStream(text.text()));
    List<Token> tokens = new ArrayList<>();
    Deque<Token> open = new ArrayDeque<>();
    int previous = Token.INVALID_TYPE;
    while (previous != Token.EOF) {
      CommonToken token = (CommonToken) lexer.nextToken();
      if (token.getType() == HiveQlParser.IDENTIFIER) {
        token.setType(
            KEYWORDS.getOrDefault(
                token.getText().toUpperCase(Locale.ROOT), HiveQlParser.IDENTIFIER));
      } else if (token.getType() == HiveQlParser.HINT && previous != HiveQlParser.SELECT) {
        continue;
      }
      trackNesting(token, previous, open);
      if (open.size() > SqlParser.MAX_NESTING) {
        throw new HiveQlException(
            Code.LIMIT_EXCEEDED,
            text.positionOf(token.getStartIndex()),
            "Brackets and CASE nest more than "
                + SqlParser.MAX_NESTING
                + " deep here. Move the inner part into a WITH query or a table.");
      }
      tokens.add(token);
      previous = token.getType();
    }
    return tokens;
  }

  static Set<String> keywordTexts() {
    return KEYWORDS.keySet();
  }

  static int typeOfKeyword(String keyword) {
    return Objects.requireNonNull(KEYWORDS.get(keyword));
  }

  static boolean isKeyword(Token token) {
    return KEYWORDS.containsKey(token.getText().toUpperCase(Locale.ROOT));
  }

  /** Keeps {@code open} as the brackets and CASEs that are open after a token. */
  static void trackNesting(Token token, int previous, Deque<Token> open) {
    Token innermost = open.peek();
    int inside = innermost == null ? Token.INVALID_TYPE : innermost.getType();
    switch (token.getType()) {
      case HiveQlParser.OPEN, HiveQlParser.OPEN_SQUARE, HiveQlParser.CASE -> open.push(token);
      case HiveQlParser.LESS_THAN -> {
        if (previous == HiveQlParser.ARRAY
            || previous == HiveQlParser.MAP
            || previous == HiveQlParser.STRUCT) {
          open.push(token);
        }
      }
      case HiveQlParser.GREATER_THAN -> closeIf(inside == HiveQlParser.LESS_THAN, open);
      case HiveQlParser.CLOSE -> closeIf(inside == HiveQlParser.OPEN, open);
      case HiveQlParser.CLOSE_SQUARE -> closeIf(inside == HiveQlParser.OPEN_SQUARE, open);
      case HiveQlParser.END -> closeIf(inside == HiveQlParser.CASE, open);
      default -> {}
    }
  }

  private static void closeIf(boolean matches, Deque<Token> open) {
    if (matches) {
      open.pop();
    }
  }

  /** The grammar's tokens that have no lexer rule. */
  private static Map<String, Integer> keywords() {
    Map<String, Integer> keywords = new HashMap<>();
    for (int type = HiveQlLexer.VOCABULARY.getMaxTokenType() + 1;
        type <= HiveQlParser.VOCABULARY.getMaxTokenType();
        type++) {
      keywords.put(HiveQlParser.VOCABULARY.getSymbolicName(type), type);
    }
    return keywords;
  }
}
