package dev.skep.cluster.translation;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.lookup.Semantics;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.tree.AlterTable;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Refuses what Hive refuses, but Spark would run and the analyzer does not see. */
public record HiveRefusals(ClusterSession session, Metastore metastore) {
  /** {@code statement} is {@code text}, parsed with as few reserved words as possible. */
  public void check(SqlText text, Statement statement) {
    checkNames(text, statement);
    if (statement instanceof AlterTable alter) {
      check(alter);
    } else if (statement instanceof Insert insert) {
      checkTargets(insert);
    }
  }

  /** Hive 4 reserves the most words, so the settings matter only if it objects. */
  private void checkNames(SqlText text, Statement statement) {
    try {
      new SqlParser().statement(text);
    } catch (HiveQlException reservedInHive4) {
      new SqlParser(
              session.analyze(
                  session.settings().snapshot(), statement.position(), Semantics::reservedWords))
          .statement(text);
    }
  }

  private void check(AlterTable alter) {
    SparkListings listings = new SparkListings(session, metastore);
    if (alter.change() instanceof AlterTable.UnsetProperties unset && !unset.ifExists()) {
      StoredTable table = listings.table(alter.name());
      for (String key : unset.keys()) {
        if (listings.property(table, key).isEmpty()) {
          throw alter.error(
              Code.NOT_FOUND,
              table.name() + " has no property '" + key + "'. Write IF EXISTS to allow that.");
        }
      }
    } else if (alter.change() instanceof AlterTable.AddColumns) {
      Map<String, String> properties = listings.table(alter.name()).details().properties();
      if (properties.containsKey("avro.schema.literal")
          || properties.containsKey("avro.schema.url")) {
        throw alter.error(
            Code.INVALID, "The table's columns come from its Avro schema. Change that instead.");
      }
    }
  }

  private void checkTargets(Insert insert) {
    Set<List<Object>> named = new HashSet<>();
    for (Insert.Branch branch : insert.branches()) {
      if (branch.target() instanceof Insert.TableTarget target && insert.branches().size() > 1) {
        StoredTable table = new SparkListings(session, metastore).table(target.table());
        Set<List<String>> values =
            target.partition().stream()
                .filter(part -> part.value() != null)
                .map(part -> List.of(part.column(), String.valueOf(part.value())))
                .collect(Collectors.toSet());
        if (values.size() == table.partitionColumns().size()
            && !named.add(List.of(table.name(), values))) {
          throw target.error(
              Code.INVALID,
              "The statement writes " + table.name() + " twice. Use UNION ALL, or two statements.");
        }
      }
    }
  }
}
