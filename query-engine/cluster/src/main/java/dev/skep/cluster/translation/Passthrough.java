package dev.skep.cluster.translation;

import dev.skep.cluster.session.ClusterSession;
import dev.skep.formats.udf.HiveGrammar;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.SqlText;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides whether a statement may go to Spark as it is written, and logs that it does. */
public record Passthrough(ClusterSession session) {
  public static final String HOW_TO_RUN_AS_WRITTEN =
      "To run a statement by Spark's own rules, first SET skep.dialect=spark.";

  /** Other statements, such as GRANT, compute no value that could differ. */
  private static final Pattern COMPUTES =
      Pattern.compile("(?i)\\b(select|values)\\b|^(update|delete|merge)\\b");

  /**
   * To Hive's parser, the third part names an Iceberg table's metadata. To Spark, the first is a
   * catalog.
   */
  private static final Pattern CATALOG =
      Pattern.compile("(?i)\\b(from|join|into|table)\\s+`?\\w+`?\\.`?\\w+`?\\.");

  private static final Pattern MAY_CHANGE_VIEWS = Pattern.compile("(?is)(create|drop|cache)\\b.*");

  /** For a statement that Skep cannot parse. Refuses it if it is HiveQL all the same. */
  public void admit(SqlText text, HiveQlException unparsed) {
    String statement = text.text();
    if (!session.flavor().needsTranslation() || session.settings().isSparkDialect()) {
      return;
    } else if (unparsed.code() != Code.SYNTAX && unparsed.code() != Code.UNSUPPORTED) {
      throw unparsed;
    } else if (COMPUTES.matcher(statement).find()
        && !CATALOG.matcher(statement).find()
        && HiveGrammar.load().accepts(statement)) {
      throw new HiveQlException(
          Code.UNSUPPORTED,
          unparsed.position(),
          "This is HiveQL that Skep cannot translate for Spark. "
              + unparsed.reason()
              + " "
              + HOW_TO_RUN_AS_WRITTEN);
    }
    log("Skep does not know this statement");
  }

  public void log(SparkOnly reason) {
    log(String.valueOf(reason.getMessage()));
  }

  private void log(String reason) {
    session.warn(
        session.connection().place()
            + reason
            + ", so it is passed to Spark as written, and follows Spark's rules.");
  }

  /** Call it after a statement has run as written, so that HiveQL can read its temporary views. */
  public void findViews(String statement) {
    if (session.flavor().needsTranslation() && MAY_CHANGE_VIEWS.matcher(statement).matches()) {
      Set<String> views = session.definitions().views();
      views.clear();
      session.connection().rows("SHOW VIEWS").stream()
          .filter(row -> "true".equals(row.get(2)))
          .forEach(row -> views.add(String.valueOf(row.get(1))));
    }
  }
}
