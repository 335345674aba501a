package dev.skep.formats.json;

import dev.skep.formats.SourceFormat;
import dev.skep.formats.reader.FileContent;
import dev.skep.formats.reader.FormatReader;
import dev.skep.formats.reader.ReadContext;
import dev.skep.formats.text.BlockReader;
import dev.skep.formats.value.JsonSql;
import dev.skep.formats.value.JsonValues;
import dev.skep.formats.writer.FormatWriter;
import dev.skep.formats.writer.LineWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** JSON documents and JSON Lines. The reader tells them apart by their content. */
public final class JsonSourceFormat implements FormatReader, FormatWriter {
  private static final byte[] NULL = "null".getBytes(StandardCharsets.UTF_8);
  private static final Pattern START =
      Pattern.compile(
          "("
              + FileContent.UTF_8_MARK
              + ")?\\s*(\\[\\s*)?(\\{\\s*[\"}]|\\[\\s*\\[\\s*[\"\\d]|\\]\\s*$)");

  @Override
  public boolean resembles(String start) {
    return START.matcher(start).lookingAt();
  }

  @Override
  public void read(ReadContext context, FileContent file) throws IOException {
    try (InputStream in = file.openAsUtf8()) {
      new JsonReader(context, new BlockReader(context, in)).read();
    }
  }

  @Override
  public Written write(Job job) throws IOException {
    boolean array = job.options().format() == SourceFormat.JSON;
    LineWriter.Frame frame =
        array ? new LineWriter.Frame("[\n", ",\n", "\n]\n") : new LineWriter.Frame("", "", "");
    byte[] end = (array ? "}" : "}\n").getBytes(StandardCharsets.UTF_8);
    byte[][] keys = new byte[job.columns().size()][];
    for (int i = 0; i < keys.length; i++) {
      String key = (i == 0 ? "{" : ",") + JsonValues.text(job.columns().get(i).name()) + ":";
      keys[i] = key.getBytes(StandardCharsets.UTF_8);
    }
    LineWriter.RowFormat object =
        (rows, row, out) -> {
          for (int column = 0; column < keys.length; column++) {
            out.add(keys[column]);
            if (rows.isNull(row, column)) {
              out.add(NULL);
            } else {
              rows.addTo(out, row, column);
            }
          }
          out.add(end);
        };
    new LineWriter(job, frame, object).write(JsonSql::of);
    return new Written(job.target(), 0);
  }
}
