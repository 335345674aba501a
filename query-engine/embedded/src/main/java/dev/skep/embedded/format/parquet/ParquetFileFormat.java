package dev.skep.embedded.format.parquet;

import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.ColumnLoss;
import dev.skep.embedded.format.FileCopy;
import dev.skep.embedded.format.FileEncoder;
import dev.skep.embedded.format.FileEnds;
import dev.skep.embedded.format.FileFailure;
import dev.skep.embedded.format.FileFormat;
import dev.skep.embedded.format.FileScan;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.format.FormatNames;
import dev.skep.embedded.format.Interchange;
import dev.skep.embedded.format.LoadedFile;
import dev.skep.embedded.format.ScanRequest;
import dev.skep.embedded.format.ScannedFile;
import dev.skep.engine.LocatedTable;
import dev.skep.formats.parquet.ParquetFooter;
import dev.skep.formats.parquet.UnreadableParquet;
import dev.skep.hiveql.Position;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code STORED AS PARQUET}. */
public final class ParquetFileFormat implements FileFormat {
  private static final String SIGNATURE = "PAR1";
  private static final FormatNames NAMES =
      new FormatNames(
          Interchange.STORAGE,
          Map.of(
              "parquet", Interchange.STORAGE.serde(), "parquetfile", Interchange.STORAGE.serde()),
          "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
          "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
          Set.of("MapredParquetInputFormat", "DeprecatedParquetInputFormat", "ParquetHiveSerDe"),
          "parquet.");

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
  public boolean readsRanges() {
    return true;
  }

  @Override
  public boolean isReadInJava() {
    return false;
  }

  @Override
  public ColumnMatching columnMatching(StorageFormat format) {
    return ColumnMatching.BY_NAME;
  }

  @Override
  public void checkWriteProperties(Map<String, String> properties, Position position) {
    ParquetEncoder.checkCodec(properties, position);
  }

  @Override
  public LocatedTable.Layout layout(TableDefinition table) {
    return new LocatedTable.Layout(LocatedTable.Format.PARQUET, Optional.empty(), 0);
  }

  @Override
  public boolean hasSignature(FileEnds ends) {
    return ends.head().equals(SIGNATURE) && ends.tail().equals(SIGNATURE);
  }

  @Override
  public long countRows(FormatContext context, TableDefinition table, LoadedFile file)
      throws IOException {
    try {
      return ParquetFooter.countRows(file.copy());
    } catch (UnreadableParquet e) {
      throw FileFailure.ofContent(file.source(), e, context.position());
    }
  }

  @Override
  public List<FileScan> scan(FormatContext context, ScanRequest request, List<ScannedFile> files)
      throws IOException {
    return new ParquetScans(context, request).of(files);
  }

  @Override
  public FileEncoder encoder(FormatContext context, TableDefinition table) {
    return new ParquetEncoder(context, table);
  }

  @Override
  public Optional<String> loss(FormatContext context, FileCopy file) throws IOException {
    ScanRequest request = new ScanRequest(file.table(), Map.of(), List.of(), context.position());
    return file.original().file().note().inserted()
        ? ColumnLoss.ofOwnFile(file)
        : new ParquetScans(context, request).loss(file.original());
  }
}
