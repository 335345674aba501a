package dev.skep.embedded.metastore;

import dev.skep.embedded.staging.UniqueIds;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.StoredFile;
import dev.skep.embedded.warehouse.TransactionScope;
import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.Locations;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes a transaction's files ready to be read. A remote one is fetched once. */
final class DataFiles {
  private final TransactionScope scope;
  private final Map<List<String>, Path> downloads = new HashMap<>();

  DataFiles(TransactionScope scope) {
    this.scope = scope;
  }

  DataFile of(StoredFile file, FileEntry source) {
    return new DataFile(
        source.location(),
        source.version(),
        scope.locations().uri(file.address()),
        file.bytes(),
        file.rows(),
        file.note(),
        file.layout(),
        Locations.isRemote(source.location()) ? this::download : DataFile.Fetcher.ALREADY_LOCAL);
  }

  private Path download(DataFile file) {
    return downloads.computeIfAbsent(
        List.of(file.source(), file.version()),
        unused -> {
          Path copy =
              scope.staging().newFolder().resolve("fetched" + UniqueIds.extension(file.location()));
          scope.locations().volume(file.source()).get(file.source(), copy);
          return copy;
        });
  }
}
