package dev.skep.embedded.warehouse;

import dev.skep.embedded.staging.LocationResolver;
import dev.skep.embedded.staging.Staging;
import dev.skep.embedded.staging.UniqueIds;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.RemoteFetcher;
import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.Locations;
import dev.skep.hiveql.HiveQlException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;

/**
 * What every part of one transaction shares, whatever its catalog and table format.
 *
 * @param temporary the transaction's own copy of the session's temporary tables
 */
public record TransactionScope(
    Caller caller,
    LocationResolver locations,
    Staging staging,
    TemporaryTables.Copy temporary,
    Clock clock) {

  /** An error at the running statement. */
  public HiveQlException error(HiveQlException.Code code, String reason) {
    return new HiveQlException(code, caller.position(), reason);
  }

  /** How to read the version of a file that a listing showed. */
  public DataFile.Fetcher fetcher(FileEntry file) {
    return fetcher(file.location(), Optional.of(file));
  }

  /** Without a {@code listed} version, the one that is there at the first read counts. */
  public DataFile.Fetcher fetcher(String location, Optional<FileEntry> listed) {
    if (!Locations.isRemote(location)) {
      return DataFile.Fetcher.ALREADY_LOCAL;
    }
    return new RemoteFetcher(
        () -> locations.volume(location).open(location, listed, locations.cache().get()),
        () -> Path.of(staging.newPath() + UniqueIds.extension(location)));
  }
}
