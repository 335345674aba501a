package dev.skep.embedded.tableformat;

import dev.skep.embedded.catalog.FileLayout;
import dev.skep.formats.hadoop.AcidRows;
import dev.skep.formats.remote.RemoteFile;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One version of a table's file, on this machine or elsewhere. Planning a scan transfers no data.
 *
 * @param source the location that holds the bytes
 * @param version tells apart the contents that {@code source} has had
 * @param location where users see the file, for messages and {@code INPUT__FILE__NAME}; up to its
 *     first dot, the name is that of the staged file
 * @param note what the writer recorded about the file; empty if Skep did not write it
 * @param layout the columns and format that it was written with; its partition's if Skep did not
 *     write it
 * @param acid for a file of a transactional table, its deletes and uncommitted writes
 */
public record DataFile(
    String source,
    String version,
    String location,
    long bytes,
    OptionalLong rows,
    FileNote note,
    FileLayout layout,
    Fetcher fetcher,
    Optional<AcidRows<DataFile>> acid) {

  /** A file all of whose rows count. */
  public DataFile(
      String source,
      String version,
      String location,
      long bytes,
      OptionalLong rows,
      FileNote note,
      FileLayout layout,
      Fetcher fetcher) {
    this(source, version, location, bytes, rows, note, layout, fetcher, Optional.empty());
  }

  /** Brings a file's bytes to this machine. */
  @FunctionalInterface
  public interface Fetcher {
    Fetcher ALREADY_LOCAL = file -> Path.of(file.source());

    Path fetch(DataFile file);

    /** The file to read by range, if it is not on this machine. */
    default Optional<RemoteFile> remote() {
      return Optional.empty();
    }
  }

  /**
   * A local file with the same bytes and extension, valid until the transaction ends. A remote file
   * is downloaded whole. Call it on the statement's thread.
   */
  public Path localFile() {
    return fetcher.fetch(this);
  }

  /**
   * The bounds of some columns, by their ids in {@link #layout}. Each call parses them and checks
   * the file's modification time, since an edit in place can keep its size. A file has none if it
   * is remote, was changed by hand, or was not written by Skep as Parquet or ORC.
   */
  public Map<Integer, ColumnBounds> bounds() {
    FileBounds stored = note.bounds();
    // For a remote location, the time is 0.
    boolean unchanged =
        stored.modifiedMillis() != 0 && new File(source).lastModified() == stored.modifiedMillis();
    return unchanged ? stored.parse(layout.columns()) : Map.of();
  }

  public DataFile with(AcidRows<DataFile> counted) {
    return new DataFile(
        source, version, location, bytes, rows, note, layout, fetcher, Optional.of(counted));
  }

  /** The last part of its {@link #location}. */
  public String name() {
    return location.substring(location.lastIndexOf('/') + 1);
  }
}
