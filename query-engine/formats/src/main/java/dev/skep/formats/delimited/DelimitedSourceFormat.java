package dev.skep.formats.delimited;

import dev.skep.formats.SourceFormat;
import dev.skep.formats.reader.FileContent;
import dev.skep.formats.reader.FormatReader;
import dev.skep.formats.reader.ReadContext;
import dev.skep.formats.text.BlockReader;
import dev.skep.formats.writer.FormatWriter;
import java.io.IOException;
import java.io.InputStream;

/** CSV, TSV and other delimited text. */
public record DelimitedSourceFormat(SourceFormat format) implements FormatReader, FormatWriter {
  @Override
  public void read(ReadContext context, FileContent file) throws IOException {
    try (InputStream in = file.openAsUtf8()) {
      new DelimitedReader(context, new BlockReader(context, in), format, file).read();
    }
  }

  /** A part that is named as CSV has at least its header, unless the user says there is none. */
  @Override
  public boolean allowsEmptyPart(ReadContext context) {
    return SourceFormat.ofName(context.name()).isEmpty()
        || context.options().headerLine().orElse(1) == 0;
  }

  @Override
  public Written write(Job job) throws IOException {
    return new Written(job.target(), new DelimitedWriter(job).write());
  }
}
