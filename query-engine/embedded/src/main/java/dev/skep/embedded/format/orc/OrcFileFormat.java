package dev.skep.embedded.format.orc;

import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.ColumnLoss;
import dev.skep.embedded.format.FileCopy;
import dev.skep.embedded.format.FileEncoder;
import dev.skep.embedded.format.FileEnds;
import dev.skep.embedded.format.FileFormat;
import dev.skep.embedded.format.FileScan;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.FormatNames;
import dev.skep.embedded.format.LoadedFile;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.engine.LocatedTable;
import dev.skep.formats.hadoop.OrcFiles;
import dev.skep.hiveql.Position;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code STORED AS ORC}. */
public final class OrcFileFormat implements FileFormat {
  private static final String SERDE = "org.apache.hadoop.hive.ql.io.orc.OrcSerde";
  private static final FormatNames NAMES =
      new FormatNames(
          new StorageFormat("ORC", SERDE, Map.of()),
          Map.of("orc", SERDE, "orcfile", SERDE),
          "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
          "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat",
          Set.of("OrcInputFormat", "OrcSerde"),
          "orc.");

  @Override
  public FormatNames names() {
    return NAMES;
  }

  @Override
  public boolean isSelfDescribing() {
    return true;
  }

  @Override
  public boolean holdsInstants() {
    return true;
  }

  @Override
  public boolean isColumnar() {
    return true;
  }

  @Override
  public boolean skipsRows() {
    return true;
  }

  @Override
  public boolean readsRanges() {
    return true;
  }

  @Override
  public boolean isReadInJava() {
    return true;
  }

  @Override
  public ColumnMatching columnMatching(StorageFormat format) {
    return ColumnMatching.BY_FIXED_POSITION;
  }

  @Override
  public void checkWriteProperties(Map<String, String> properties, Position position) {
    OrcEncoder.checkCodec(properties, position);
  }

  @Override
  public LocatedTable.Layout layout(TableDefinition table) {
    return new LocatedTable.Layout(LocatedTable.Format.ORC, Optional.empty(), 0);
  }

  /** A text file may start with a word such as ORCHID, so the end must match too. */
  @Override
  public boolean hasSignature(FileEnds ends) {
    return ends.head().startsWith("ORC")
        && ends.tail().startsWith("ORC")
        && ends.fileBytes() > FileEnds.LENGTH;
  }

  @Override
  public long countRows(FormatContext context, TableDefinition table, LoadedFile file)
      throws IOException {
    return OrcFiles.load().footer(file.copy()).rows();
  }

  @Override
  public List<FileScan> scan(FormatContext context, ScanRequest request, List<ScannedFile> files)
      throws IOException {
    return new OrcScans(context, request).of(files);
  }

  @Override
  public void warmUp(TableDefinition table) {
    OrcEncoder.warmUp(table);
  }

  @Override
  public FileEncoder encoder(FormatContext context, TableDefinition table) {
    return new OrcEncoder(context, table);
  }

  @Override
  public Optional<String> loss(FormatContext context, FileCopy file) throws IOException {
    ScanRequest request = new ScanRequest(file.table(), Map.of(), List.of(), context.position());
    return file.original().file().note().inserted()
        ? ColumnLoss.ofOwnFile(file)
        : new OrcScans(context, request).loss(file.original());
  }
}
