package dev.skep.embedded.metastore.mapping;

import dev.skep.digest.TextHash;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.statement.DefinitionText;
import dev.skep.embedded.statement.ViewCreation;
import dev.skep.hiveql.Quoting;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * Converts a view's query. Other engines run its expanded text, in which every table must name its
 * database and the columns must have the view's names.
 */
final class ViewMapping {
  /** The database of the original text's bare names. */
  static final String DATABASE = "skep.view.database";

  /** A hash of the expanded text, which tells whether another engine has replaced the view. */
  static final String HASH = "skep.view.hash";

  private ViewMapping() {}

  static boolean isView(MetastoreObject table) {
    return "VIRTUAL_VIEW".equals(table.table().getTableType());
  }

  /** Whether the text is as Skep stored it. */
  static boolean isOwn(MetastoreObject view) {
    return TextHash.of(String.valueOf(view.table().getViewExpandedText()))
        .equals(view.parameters().get(HASH));
  }

  static TableDefinition.View view(MetastoreObject view) {
    var table = view.table();
    String own = table.getDbName();
    return isOwn(view)
        ? new TableDefinition.View(
            table.getViewOriginalText(), view.parameters().getOrDefault(DATABASE, own))
        : new TableDefinition.View(
            Objects.toString(table.getViewExpandedText(), table.getViewOriginalText()), own);
  }

  static void update(MetastoreObject target, TableDefinition definition) {
    TableDefinition.View view = definition.view().orElseThrow();
    String expanded = DefinitionText.qualifiedQuery(view);
    List<String> given = ViewCreation.queryColumns(definition);
    if (!given.isEmpty()) {
      StringJoiner renamed = new StringJoiner(", ");
      for (int i = 0; i < given.size(); i++) {
        renamed.add(
            Quoting.name(given.get(i)) + " AS " + Quoting.name(definition.columns().get(i).name()));
      }
      expanded =
          "SELECT "
              + renamed
              + " FROM ("
              + expanded
              + "\n) "
              + Quoting.name(definition.name().table());
    }
    target.table().setViewOriginalText(view.text()).setViewExpandedText(expanded);
    target.storage().setCols(StorageMapping.fields(definition.columns()));
    target.parameters().put(DATABASE, view.database());
    target.parameters().put(HASH, TextHash.of(expanded));
  }
}
