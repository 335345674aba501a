package dev.skep.embedded.metastore.commit;

import dev.skep.embedded.catalog.Entry;
import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.mapping.FileStamp;
import dev.skep.store.StoredJson;
import java.util.List;
import java.util.Optional;

/** The JSON in the journal's rows. A change to it needs a new version and a migration. */
final class IntentSerializer {
  private static final int VERSION = 1;

  private IntentSerializer() {}

  static String of(ObjectChange change) {
    return StoredJson.version(VERSION)
        .put("before", change.before().map(IntentSerializer::json))
        .put("after", change.after().map(IntentSerializer::json))
        .put("rows", change.rows().map(IntentSerializer::json))
        .toString();
  }

  static ObjectChange change(String body) {
    StoredJson json = StoredJson.parse(body, VERSION);
    return new ObjectChange(
        json.optionalChild("before").map(IntentSerializer::object),
        json.optionalChild("after").map(IntentSerializer::object),
        json.optionalChild("rows").map(IntentSerializer::rows));
  }

  static String of(FolderSwitch folder) {
    return StoredJson.version(VERSION)
        .put("folder", folder.folder())
        .put("area", folder.area())
        .put("owner", folder.owner().map(IntentSerializer::json))
        .put("detour", folder.detour())
        .put("kept", folder.kept(), IntentSerializer::json)
        .put("removed", folder.removed(), IntentSerializer::json)
        .put("added", folder.added(), IntentSerializer::json)
        .put("pruneUpTo", folder.pruneUpTo())
        .toString();
  }

  static FolderSwitch folder(String body) {
    StoredJson json = StoredJson.parse(body, VERSION);
    return new FolderSwitch(
        json.text("folder"),
        json.text("area"),
        json.optionalChild("owner").map(IntentSerializer::name),
        json.flag("detour"),
        json.list("kept", IntentSerializer::file),
        json.list("removed", IntentSerializer::file),
        json.list("added", IntentSerializer::file),
        json.optionalText("pruneUpTo"));
  }

  private static StoredJson json(ObjectName name) {
    return StoredJson.object()
        .put("kind", name.key().kind())
        .put("database", name.key().database())
        .put("name", name.key().name())
        .put("partition", name.partition());
  }

  private static ObjectName name(StoredJson json) {
    Entry.Kind kind = Entry.Kind.valueOf(json.text("kind"));
    return new ObjectName(
        new Entry.Key(kind, json.text("database"), json.text("name")), json.text("partition"));
  }

  private static StoredJson json(MetastoreObject object) {
    return json(object.name()).put("thrift", object.encoded());
  }

  private static MetastoreObject object(StoredJson json) {
    return MetastoreObject.decode(name(json), json.text("thrift"));
  }

  private static StoredJson json(ObjectChange.RowChange rows) {
    StoredJson json =
        StoredJson.object()
            .put("from", rows.from())
            .put("to", rows.to())
            .put("folder", rows.folder());
    rows.files().ifPresent(files -> json.put("files", files, IntentSerializer::json));
    return json;
  }

  private static ObjectChange.RowChange rows(StoredJson json) {
    Optional<List<FileStamp>> files =
        json.has("files")
            ? Optional.of(json.list("files", IntentSerializer::file))
            : Optional.empty();
    return new ObjectChange.RowChange(
        json.text("from"), json.text("to"), json.text("folder"), files);
  }

  private static StoredJson json(FileStamp file) {
    return StoredJson.object()
        .put("name", file.name())
        .put("bytes", file.bytes())
        .put("modified", file.modified());
  }

  private static FileStamp file(StoredJson json) {
    return new FileStamp(json.text("name"), json.number("bytes"), json.number("modified"));
  }
}
