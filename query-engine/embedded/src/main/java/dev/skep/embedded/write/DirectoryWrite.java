package dev.skep.embedded.write;

import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.format.FileFailure;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.FileIo;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.tree.Insert;
import dev.skep.place.RealPaths;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * INSERT OVERWRITE DIRECTORY: replaces a folder's contents, once the new files are complete.
 *
 * @param inTrial then other programs' files stay, since any partition of the base may lie there
 */
record DirectoryWrite(
    Executor executor,
    DisplacedFiles displaced,
    Insert.DirectoryTarget target,
    FileLocation place,
    FileWrite files,
    boolean inTrial)
    implements InsertBranch {
  /** The prefix of the subfolder that holds the new files until all are complete. */
  static final String WAITING = ".skep-waiting-";

  @Override
  public String destination() {
    return place.location();
  }

  @Override
  public Runnable stage() {
    List<StagedFile> staged = files.write().getOrDefault(List.of(), List.of());
    return () -> {
      try {
        publish(staged);
      } catch (IOException e) {
        throw FileFailure.of("Cannot write the folder " + place.location(), e, target.position());
      }
    };
  }

  private void publish(List<StagedFile> staged) throws IOException {
    FileIo io = place.files();
    String folder = place.location();
    if (io.find(folder).filter(entry -> !entry.folder()).isPresent()) {
      throw target.error(
          Code.INVALID, folder + " is a file. Name a folder for the result's files.");
    }
    io.createFolders(folder);
    List<FileEntry> old = io.list(folder);
    String waiting = folder + "/" + WAITING + UUID.randomUUID();

    Optional<String> objection = displaced.objection(old);
    if (objection.isPresent()) {
      throw refusal(objection.get());
    } else if (inTrial && displaced.anyForeign(old)) {
      throw refusal("holds files that this trial did not write");
    }
    try {
      for (StagedFile file : staged) {
        executor.checkpoint();
        try (OutputStream out = io.create(waiting + "/" + file.name())) {
          Files.copy(file.path(), out);
        }
      }
      displaced.clear(old);
      for (StagedFile file : staged) {
        io.rename(waiting + "/" + file.name(), folder + "/" + file.name());
      }
      displaced.remember(staged.stream().map(StagedFile::name).collect(Collectors.toSet()));
    } finally {
      io.deleteTree(waiting);
    }
  }

  /** Throws if the folder is one that must never be emptied. */
  void checkPlace() {
    Optional<String> objection = displaced.guard().objectionToFiles(place.location());
    if (objection.isPresent()) {
      throw refusal(objection.get());
    } else if (!place.isLocal() && place.location().matches("[^:]+:(//[^/]*)?[/.]*")) {
      throw refusal("is the root of its file system");
    } else if (place.isLocal()
        && RealPaths.of(Path.of(System.getProperty("user.home")))
            .startsWith(RealPaths.of(Path.of(place.location())))) {
      throw refusal("holds your home folder");
    }
  }

  private HiveQlException refusal(String reason) {
    return target.error(
        Code.INVALID,
        "INSERT OVERWRITE DIRECTORY replaces all that is in its folder, and %s %s. Name a folder of its own."
            .formatted(place.location(), reason));
  }
}
