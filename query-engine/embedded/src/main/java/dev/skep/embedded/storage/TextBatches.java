package dev.skep.embedded.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.skep.embedded.catalog.DataFile;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.formats.duckdb.JavaScan;
import dev.skep.formats.duckdb.PlainShape;
import dev.skep.hiveql.type.HiveType;
import dev.skep.hiveql.type.HiveType.ArrayType;
import dev.skep.hiveql.type.HiveType.MapType;
import dev.skep.hiveql.type.HiveType.Primitive;
import dev.skep.hiveql.type.HiveType.StructType;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.jspecify.annotations.Nullable;

/**
 * The exact way to read text: a part of a file, line by line through its SerDe. Each field reaches
 * DuckDB as text, or if it is nested as the JSON of its {@link PlainShape}.
 */
final class TextBatches implements JavaScan.Batches {
  private static final long SPLIT_BYTES = 16 << 20;
  private static final int BATCH_BYTES = 8 << 20;
  private static final int GUESSED_LINE_BYTES = 50;

  /** Jackson is loaded only for nested fields. */
  private static final class Json {
    static final JsonFactory FACTORY = new JsonFactory();
  }

  private final DataFile file;
  private final boolean fromFileStart;
  private final Lines lines;
  private final LineDecoder decoder;
  private final List<TextScans.Field> fields;
  private final TimestampFormats timestamps;
  private final Charset encoding;
  private final int headerLines;
  private final int footerLines;
  private final Queue<byte[]> heldBack = new ArrayDeque<>();
  private long lineNumber;

  private TextBatches(
      DataFile file,
      long start,
      long length,
      TextFormat format,
      LineDecoder decoder,
      List<TextScans.Field> fields)
      throws IOException {
    this.file = file;
    this.fromFileStart = start == 0;
    this.decoder = decoder;
    this.fields = fields;
    this.timestamps = new TimestampFormats(format);
    this.encoding = format.encoding();
    this.headerLines = start == 0 ? format.headerLines() : 0;
    this.footerLines = format.footerLines();
    Optional<Codec> codec = Codec.ofFile(file.path().toString());
    try {
      InputStream in =
          codec.isPresent()
              ? codec.get().read(file.path())
              : Channels.newInputStream(FileChannel.open(file.path()).position(start));
      this.lines = new Lines(in, length, start == 0);
    } catch (IOException e) {
      throw new IOException("Cannot read " + file.location() + ": " + e.getMessage(), e);
    }
  }

  static JavaScan scan(
      List<ScannedFile> files,
      TextFormat format,
      List<TableColumn> columns,
      List<TextScans.Field> fields,
      Executor executor)
      throws IOException {
    // Properties that cannot work fail here, with their position, and not inside DuckDB.
    var unusedDecoder = LineDecoder.of(format, columns, fields);
    var unusedChecks = List.of(new TimestampFormats(format), format.encoding());
    boolean splittable = format.headerLines() <= 1 && format.footerLines() == 0;
    List<JavaScan.Split> splits = new ArrayList<>();
    long bytes = 0;
    for (int index = 0; index < files.size(); index++) {
      DataFile file = files.get(index).file();
      bytes += file.bytes();
      boolean whole = !splittable || Codec.ofFile(file.path().toString()).isPresent();
      for (long next = 0; next < file.bytes(); ) {
        long start = next;
        next = whole ? Long.MAX_VALUE : lineAfter(file, start + SPLIT_BYTES);
        long length = next - start;
        splits.add(
            new JavaScan.Split(
                index,
                () ->
                    new TextBatches(
                        file,
                        start,
                        length,
                        format,
                        LineDecoder.of(format, columns, fields),
                        fields)));
      }
    }
    return JavaScan.open(
        Collections.nCopies(fields.size(), DuckDBColumnType.VARCHAR),
        splits,
        bytes / GUESSED_LINE_BYTES,
        executor::proceed);
  }

  /** The offset after the first line feed from an offset on. */
  private static long lineAfter(DataFile file, long offset) throws IOException {
    if (offset >= file.bytes()) {
      return file.bytes();
    }
    try (FileChannel channel = FileChannel.open(file.path())) {
      InputStream in = new BufferedInputStream(Channels.newInputStream(channel.position(offset)));
      long after = offset + 1;
      for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
        after++;
      }
      return after;
    }
  }

  @Override
  public int next(DuckDBDataChunkWriter chunk) throws IOException {
    int capacity = (int) chunk.capacity();
    byte[][][] columns = new byte[fields.size()][capacity][];
    @Nullable Object[] values = new Object[fields.size()];
    int rows = 0;
    long bytes = 0;
    while (rows < capacity && bytes < BATCH_BYTES) {
      byte[] line = nextLine();
      if (line == null) {
        break;
      }
      bytes += line.length;
      decode(line, values);
      for (int i = 0; i < values.length; i++) {
        Object value = values[i];
        if (value != null) {
          columns[i][rows] = carrier(value, fields.get(i).type());
          values[i] = null;
        }
      }
      rows++;
    }
    for (int i = 0; i < columns.length; i++) {
      chunk.vector(i).setStringUtf8Batch(0, Arrays.copyOf(columns[i], rows));
    }
    return rows;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }

  private byte @Nullable [] nextLine() throws IOException {
    try {
      for (byte[] line = lines.next(); line != null; line = lines.next()) {
        if (++lineNumber > headerLines) {
          heldBack.add(line);
          if (heldBack.size() > footerLines) {
            return heldBack.remove();
          }
        }
      }
      return null;
    } catch (IOException | RuntimeException e) {
      // A codec tells of damage with either.
      throw new IOException("Cannot read " + file.location() + ": " + e.getMessage(), e);
    }
  }

  private void decode(byte[] line, @Nullable Object[] values) throws IOException {
    try {
      decoder.decode(
          encoding.equals(UTF_8) ? line : new String(line, encoding).getBytes(UTF_8), values);
    } catch (IOException e) {
      String text = new String(line, 0, Math.min(line.length, 80), encoding);
      String place = fromFileStart ? "line " + (lineNumber - footerLines) : "a line";
      throw new IOException(
          "Cannot read %s of %s: %s. The line starts: %s"
              .formatted(place, file.location(), e.getMessage(), text),
          e);
    }
  }

  private byte[] carrier(Object value, HiveType type) throws IOException {
    if (value instanceof byte[] text) {
      return type == Primitive.TIMESTAMP ? timestamps.standardize(text) : text;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = Json.FACTORY.createGenerator(bytes)) {
      write(value, type, json);
    }
    return bytes.toByteArray();
  }

  private void write(@Nullable Object value, HiveType type, JsonGenerator json) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof List<?> items) {
      HiveType item =
          type instanceof MapType map ? PlainShape.entry(map) : ((ArrayType) type).element();
      json.writeStartArray();
      for (Object each : items) {
        write(each, item, json);
      }
      json.writeEndArray();
    } else if (value instanceof Object[] members) {
      json.writeStartObject();
      for (int i = 0; i < members.length; i++) {
        json.writeFieldName(PlainShape.field(i));
        write(members[i], ((StructType) type).fields().get(i).type(), json);
      }
      json.writeEndObject();
    } else {
      byte[] text = carrier(value, type);
      json.writeUTF8String(text, 0, text.length);
    }
  }
}
