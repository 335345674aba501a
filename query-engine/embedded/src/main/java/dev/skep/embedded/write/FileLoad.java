package dev.skep.embedded.write;

import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.FileFailure;
import dev.skep.embedded.storage.FileLoader;
import dev.skep.embedded.tableformat.FileChange;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.formats.AcidPaths;
import dev.skep.formats.Compression;
import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.Locations;
import dev.skep.formats.io.PathPattern;
import dev.skep.guard.WriteGuard;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.Query;
import dev.skep.hiveql.tree.Statement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** LOAD DATA: copies files into a table. Without LOCAL, they are deleted after the commit. */
record FileLoad(
    WriteGuard guard,
    TableWrites tableWrites,
    Statement.Load load,
    PartitionTarget target,
    FileLocation place)
    implements Write {
  @Override
  public Runnable stage() {
    List<FileEntry> sources;
    List<StagedFile> copies = new ArrayList<>();
    try {
      sources = sources();
      FileLoader loader = tableWrites.services().storage().loader(target.table().definition());
      for (FileEntry source : sources) {
        copies.add(loader.copy(place.files(), source));
      }
    } catch (IOException e) {
      throw FileFailure.of("Cannot load " + load.path(), e, load.position());
    }
    return () -> publish(sources, copies);
  }

  private void publish(List<FileEntry> sources, List<StagedFile> copies) {
    CatalogTransaction catalog = tableWrites.catalog();
    if (target.dynamic().isEmpty() && target.table().definition().bucketing().isEmpty()) {
      target.publish(catalog, Map.of(List.of(), copies), load.overwrite());
    } else {
      insertRows(copies);
    }
    if (moves()) {
      catalog.afterCommit(() -> sources.forEach(this::remove));
    }
  }

  /** An overlay leaves the files for the run that they were delivered for. */
  private boolean moves() {
    return !load.local() && tableWrites.isolation().isEmpty();
  }

  private List<FileEntry> sources() throws IOException {
    List<FileEntry> sources = PathPattern.filesToLoad(place.files(), place.location());
    sources.removeIf(source -> Compression.isIndex(source.name()));
    if (sources.isEmpty()) {
      throw load.error(
          Code.NOT_FOUND,
          "No file matches %s. Check the path; names that start with . or _ are skipped."
              .formatted(place.location()));
    }
    for (FileEntry source : sources) {
      if (source.folder()) {
        throw load.error(
            Code.INVALID,
            source.location()
                + " is a folder within the path. Name its files with a pattern such as */*.");
      }
      Optional<String> objection =
          moves() ? guard.objectionToMoving(source.location()) : Optional.empty();
      if (moves() && AcidPaths.matches(Locations.parent(source.location()))) {
        objection = Optional.of(AcidPaths.OBJECTION);
      }
      if (objection.isPresent()) {
        throw load.error(
            Code.INVALID,
            "Without LOCAL, LOAD DATA would move %s, which %s. Add LOCAL to copy it."
                .formatted(source.location(), objection.get()));
      }
    }
    return sources;
  }

  /** As in Hive, rows that must be divided into partitions or buckets go through an INSERT. */
  private void insertRows(List<StagedFile> copies) {
    CatalogTransaction catalog = tableWrites.catalog();
    TableDefinition definition = target.table().definition();
    List<TableColumn> columns =
        Stream.concat(definition.columns().stream(), target.dynamic().stream())
            .map(column -> TableColumn.of(column.column()))
            .toList();
    try (IntermediateTables scratchTables = new IntermediateTables(catalog)) {
      Table loaded = scratchTables.create(columns, definition.format(), definition.properties());
      catalog.write(loaded, Map.of(PartitionSpec.NONE, FileChange.replace(copies)));
      Insert.TableTarget into =
          new Insert.TableTarget(
              load.position(), load.table(), load.overwrite(), load.partition(), false, List.of());
      Query all =
          IntermediateTables.selectAll(
              IntermediateTables.relation(loaded, "loaded", load.position()));
      tableWrites.of(into, all, List.of()).stage().run();
    }
  }

  /** Deletes a source, unless it changed after the copy and so holds rows that the table lacks. */
  private void remove(FileEntry source) {
    try {
      Optional<FileEntry> now = place.files().find(source.location());
      if (now.isPresent() && now.get().version().equals(source.version())) {
        place.files().delete(source.location());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
