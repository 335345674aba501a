package dev.skep.embedded.metastore.commit;

import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.hiveql.TableName;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that a commit is going to do, from which any process can finish it or undo it.
 *
 * @param id marks the objects that it changes
 * @param run empty outside a run
 * @param changes in the order in which they are made
 */
public record CommitIntent(
    String id, String run, List<ObjectChange> changes, List<FolderSwitch> folders) {

  Set<TableName> tables() {
    return changes.stream()
        .flatMap(change -> Stream.concat(change.before().stream(), change.after().stream()))
        .map(MetastoreObject::name)
        .filter(name -> name.key().kind() == Entry.Kind.TABLE)
        .map(ObjectName::table)
        .collect(Collectors.toSet());
  }
}
