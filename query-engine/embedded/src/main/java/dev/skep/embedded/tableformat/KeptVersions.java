package dev.skep.embedded.tableformat;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.List;
import java.util.Optional;

/** Implemented by a {@link dev.skep.engine.Rollback} whose old versions can be read in place. */
public interface KeptVersions {
  /** The files of an existing partition at a version, if that is kept. It changes nothing. */
  Optional<List<DataFile>> filesAt(TableName table, PartitionSpec partition, String version);
}
