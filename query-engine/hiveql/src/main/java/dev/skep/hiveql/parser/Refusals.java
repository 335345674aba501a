package dev.skep.hiveql.parser;

import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.SqlText;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Recognizes, after a failed parse, the HiveQL that Skep does not run and has no grammar for. */
final class Refusals {

  private static final String NO_USERS =
      "The embedded engine has no users or roles; the files' own permissions apply.";
  private static final String NO_LOCKS =
      "Each statement or task is one transaction, and needs no locks or compaction.";
  private static final String REMOVE = "Remove the statement.";

  /** Statements, by the words that they start with. */
  private static final List<Refusal> STATEMENTS =
      List.of(
          new Refusal(
              NO_USERS,
              "GRANT",
              "REVOKE",
              "CREATE ROLE",
              "DROP ROLE",
              "SHOW GRANT",
              "SHOW ROLES",
              "SHOW ROLE",
              "SHOW CURRENT ROLES",
              "SHOW PRINCIPALS",
              "SET ROLE"),
          new Refusal(
              NO_LOCKS,
              "LOCK",
              "UNLOCK",
              "SHOW LOCKS",
              "SHOW TRANSACTIONS",
              "SHOW COMPACTIONS",
              "START TRANSACTION",
              "COMMIT",
              "ROLLBACK",
              "ABORT"),
          new Refusal(
              "Use a view, or a table that a task rebuilds.",
              "CREATE MATERIALIZED VIEW",
              "ALTER MATERIALIZED VIEW",
              "DROP MATERIALIZED VIEW",
              "SHOW MATERIALIZED VIEWS"),
          new Refusal(
              "Hive 3 dropped indexes too. " + REMOVE,
              "CREATE INDEX",
              "ALTER INDEX",
              "DROP INDEX",
              "SHOW INDEX",
              "SHOW INDEXES",
              "SHOW FORMATTED INDEX"),
          new Refusal(
              "Use INSERT OVERWRITE DIRECTORY and LOAD DATA, or export and ingest tasks.",
              "EXPORT TABLE",
              "IMPORT",
              "REPL"),
          new Refusal(
              "Use a pipeline's schedule.",
              "CREATE SCHEDULED QUERY",
              "ALTER SCHEDULED QUERY",
              "DROP SCHEDULED QUERY"),
          new Refusal(
              "Use an ingest task with a connection.",
              "CREATE CONNECTOR",
              "ALTER CONNECTOR",
              "DROP CONNECTOR",
              "SHOW CONNECTORS",
              "CREATE REMOTE DATABASE"),
          new Refusal("Use a variable, as in ${hivevar:name}.", "PREPARE", "EXECUTE"),
          new Refusal("Use a shell task.", "DFS"),
          new Refusal("Use DESCRIBE FORMATTED.", "SHOW TABLE EXTENDED"),
          new Refusal("Use a plain EXPLAIN.", "EXPLAIN ANALYZE"),
          new Refusal("Build a jar and use ADD JAR.", "COMPILE"),
          new Refusal(
              REMOVE,
              "KILL QUERY",
              "CREATE RESOURCE PLAN",
              "ALTER RESOURCE PLAN",
              "DROP RESOURCE PLAN",
              "CREATE TRIGGER",
              "CREATE POOL"));

  /** Clauses, which count only where the parse failed. */
  private static final List<Refusal> CLAUSES =
      List.of(
          new Refusal(
              "Storage handlers such as HBase and Iceberg need Hive itself. Use STORED AS.",
              "STORED BY",
              "PARTITIONED BY SPEC"),
          new Refusal("Use a STRUCT with a field for each type.", "UNIONTYPE"),
          new Refusal("Use FULL OUTER JOIN.", "UNIQUEJOIN"),
          new Refusal(
              "skep restore brings back replaced data.", "FOR SYSTEM_TIME", "FOR SYSTEM_VERSION"),
          new Refusal("Use ROW FORMAT.", "RECORDREADER", "RECORDWRITER"),
          new Refusal("Use LATERAL VIEW inline or stack.", "LATERAL TABLE"),
          new Refusal("Use CREATE TABLE with a column list.", "LIKE FILE"),
          new Refusal(NO_LOCKS, "COMPACT"),
          new Refusal(
              REMOVE,
              "ARCHIVE PARTITION",
              "UNARCHIVE PARTITION",
              "UPDATE COLUMNS",
              "SET SKEWED LOCATION",
              "CACHE METADATA",
              "ENABLE NO_DROP",
              "ENABLE OFFLINE"));

  private record Refusal(String mend, List<String> phrases) {
    Refusal(String mend, String... phrases) {
      this(mend, List.of(phrases));
    }
  }

  private Refusals() {}

  /** The refusal for a parse that failed at the token with index {@code at}, if there is one. */
  static @Nullable HiveQlException find(SqlText text, List<Token> tokens, int at) {
    HiveQlException found = find(STATEMENTS, text, tokens, 0, 0);
    if (found == null && tokens.get(0).getText().equalsIgnoreCase("explain")) {
      found = find(STATEMENTS, text, tokens, 1, 0);
    }
    for (int start = at; found == null && start >= Math.max(0, at - 3); start--) {
      found = find(CLAUSES, text, tokens, start, at - start);
    }
    return found;
  }

  private static @Nullable HiveQlException find(
      List<Refusal> refusals, SqlText text, List<Token> tokens, int start, int leastWords) {
    for (Refusal refusal : refusals) {
      for (String phrase : refusal.phrases()) {
        String[] words = phrase.split(" ");
        if (words.length >= leastWords && spells(tokens, start, words)) {
          return new HiveQlException(
              Code.UNSUPPORTED,
              text.positionOf(tokens.get(start).getStartIndex()),
              phrase + " is not supported. " + refusal.mend());
        }
      }
    }
    return null;
  }

  private static boolean spells(List<Token> tokens, int start, String[] words) {
    for (int i = 0; i < words.length; i++) {
      if (start + i >= tokens.size()
          || !tokens.get(start + i).getText().equalsIgnoreCase(words[i])) {
        return false;
      }
    }
    return true;
  }
}
