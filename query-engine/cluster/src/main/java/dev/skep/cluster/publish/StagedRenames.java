package dev.skep.cluster.publish;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.hiveql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The tables that a transaction renames, and those that it drops under a new name. These statements
 * run last in the commit. Until then a table is read and written under the name that it had.
 */
public final class StagedRenames {
  /** {@code table} is the one that a failure's message names. */
  record Step(TableName table, String statement) {}

  private final Metastore metastore;
  private final List<Step> steps = new ArrayList<>();

  StagedRenames(Metastore metastore) {
    this.metastore = metastore;
  }

  public boolean isEmpty() {
    return steps.isEmpty();
  }

  /** Whether a table has given up this name, or taken it. */
  public boolean involves(TableName name) {
    return metastore.aliases().containsKey(name);
  }

  void rename(TableName from, TableName to, StoredTable table) {
    steps.add(new Step(to, "ALTER TABLE " + from.sql() + " RENAME TO " + to.sql()));
    metastore.alias(from, Optional.empty());
    metastore.alias(to, Optional.of(table));
  }

  public void drop(TableName name, List<String> statements) {
    statements.forEach(statement -> steps.add(new Step(name, statement)));
    metastore.alias(name, Optional.empty());
  }

  List<Step> steps() {
    return steps;
  }

  void clear() {
    steps.clear();
  }
}
