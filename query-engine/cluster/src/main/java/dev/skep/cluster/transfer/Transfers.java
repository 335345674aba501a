package dev.skep.cluster.transfer;

import dev.skep.cluster.rewrite.Rewrite;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.cluster.session.SessionConnection;
import dev.skep.duckdb.DuckDb;
import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.engine.EngineException;
import dev.skep.formats.io.FileEntry;
import dev.skep.formats.io.LocalFileIo;
import dev.skep.formats.io.PathPattern;
import dev.skep.formats.parquet.OldHiveParquet;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.parser.Syntax;
import dev.skep.hiveql.tree.Statement;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Moves files between this machine and the cluster. */
public final class Transfers implements AutoCloseable {
  private final Path project;
  private final int hiveRelease;
  private final StagingArea staging;
  private final SessionConnection connection;

  private interface Work<T> {
    T run() throws IOException, SQLException;
  }

  public Transfers(ClusterSession session) {
    this.project = session.cluster().context().project();
    this.hiveRelease = session.cluster().hiveRelease().orElse(OldHiveParquet.UNNEEDED_FROM);
    this.connection = session.connection();
    this.staging = new StagingArea(session.cluster(), connection, session.settings().snapshot());
  }

  public Path newLocalFolder() {
    return reported(staging::newLocalFolder);
  }

  /** Returns the location of a folder that holds copies of the files. */
  public String upload(List<Path> parquet) {
    return reported(
        () -> {
          StagingArea.Folder folder = staging.newSharedFolder();
          for (int i = 0; i < parquet.size(); i++) {
            folder.put(readable(parquet.get(i)), "%06d_0".formatted(i));
          }
          return folder.location();
        });
  }

  private Path readable(Path parquet) throws IOException {
    if (hiveRelease >= OldHiveParquet.UNNEEDED_FROM) {
      return parquet;
    }
    Path copy = staging.newLocalFolder().resolve("old-hive.parquet");
    return OldHiveParquet.copy(parquet, copy, hiveRelease) ? copy : parquet;
  }

  /** LOCAL means Skep's machine, as on the embedded engine, rather than the server's. */
  public void redirect(Statement.Load load, Rewrite rewrite, boolean onlyOrc) {
    Path source = project.resolve(load.path().replaceFirst("^file:/*", "/"));
    String location =
        reported(
            () -> {
              List<FileEntry> files =
                  PathPattern.filesToLoad(LocalFileIo.INSTANCE, source.toString());
              if (files.isEmpty()) {
                throw new HiveQlException(
                    Code.NOT_FOUND, rewrite.positionOf(load), "No file matches " + source + ".");
              }
              StagingArea.Folder folder = staging.newSharedFolder();
              for (FileEntry file : files) {
                if (onlyOrc && !mayBeOrc(Path.of(file.location()))) {
                  throw new HiveQlException(
                      Code.INVALID,
                      rewrite.positionOf(load),
                      file.location()
                          + " is not an ORC file, as the table needs. Load it into a table of its own format, and INSERT from there.");
                }
                folder.put(Path.of(file.location()), file.name());
              }
              return folder.location();
            });
    List<Syntax> parts = rewrite.find(load, "Load").parts();
    // LOAD DATA LOCAL INPATH 'path'
    rewrite.replace(parts.get(2), "");
    rewrite.replace(parts.get(4), Quoting.string(location));
  }

  private static boolean mayBeOrc(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      String start = new String(bytes.readNBytes("ORC".length()), StandardCharsets.US_ASCII);
      return start.isEmpty() || start.equals("ORC");
    }
  }

  /**
   * Has the cluster write Parquet files, and joins them into one.
   *
   * @param write writes to the folder at a location
   */
  public long download(Consumer<String> write, List<Column> columns, Path parquet) {
    return reported(
        () -> {
          StagingArea.Folder folder = staging.newSharedFolder();
          write.accept(folder.location());
          List<Path> files = folder.fetch();
          StringJoiner values = new StringJoiner(", ");
          for (int i = 0; i < columns.size(); i++) {
            values.add(
                "CAST(%s AS %s) AS %s"
                    .formatted(
                        files.isEmpty() ? "NULL" : "#" + (i + 1),
                        DuckDbSql.type(columns.get(i).type()),
                        DuckDbSql.name(columns.get(i).name())));
          }
          String rows = files.isEmpty() ? "range(0)" : DuckDbSql.parquet(files);
          try (var duckDb = DuckDb.open(staging.newLocalFolder());
              var copy = duckDb.createStatement()) {
            return copy.executeLargeUpdate(
                "COPY (SELECT %s FROM %s) TO %s (FORMAT parquet)"
                    .formatted(
                        values, rows, DuckDbSql.string(parquet.toAbsolutePath().toString())));
          }
        });
  }

  private <T> T reported(Work<T> work) {
    try {
      return work.run();
    } catch (IOException | SQLException e) {
      throw new EngineException(
          EngineException.Kind.PLATFORM,
          connection.place() + "Could not move files through the engine's 'staging': " + e,
          e);
    }
  }

  @Override
  public void close() throws IOException {
    staging.close();
  }
}
