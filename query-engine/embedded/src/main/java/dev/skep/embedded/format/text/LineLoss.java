package dev.skep.embedded.format.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.skep.bytes.ByteSearch;
import dev.skep.embedded.format.FileCopy;
import dev.skep.embedded.format.FormatContext;
import dev.skep.formats.Compression;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Compares a text file with a copy of its rows, line by line. Two lines may differ only in ways
 * that lose nothing: zeros at the end of a fraction, NULLs at the end of the line, the letter case
 * of a boolean, CSV's quotes, and JSON's layout.
 */
final class LineLoss {
  private static final Pattern IDLE_ZEROS =
      Pattern.compile("(?<=\\d)(?:\\.0+|(\\.\\d*?[1-9])0+)(?!\\d)");
  private static final Pattern BOOLEAN = Pattern.compile("(?i)true|false");
  private static final int SHOWN = 80;

  private final FormatContext context;
  private final FileCopy file;
  private final LineFormat format;

  LineLoss(FormatContext context, FileCopy file) {
    this.context = context;
    this.file = file;
    this.format =
        new LineFormat(file.table().format(), file.table().properties(), context.position());
  }

  Optional<String> find() throws IOException {
    try (Lines before = new Lines(file.original().file().localFile());
        Lines after = new Lines(file.copy().path())) {
      long number = 0;
      for (byte[] line = before.next(); line != null; line = before.next()) {
        long row = number++ - format.headerLines();
        if (row >= 0 && file.leftOut().test(row)) {
          continue;
        }
        byte[] copied = Objects.requireNonNullElse(after.next(), new byte[0]);
        if (!Arrays.equals(line, copied) && !meaning(line).equals(meaning(copied))) {
          return Optional.of(
              "its line %s, '%s', would become '%s'"
                  .formatted(number, shown(line, copied), shown(copied, line)));
        }
      }
      return Optional.empty();
    }
  }

  /** The part of a line around its first difference from another. */
  private String shown(byte[] line, byte[] other) {
    int from = Math.max(0, Arrays.mismatch(line, other) - SHOWN / 2);
    int to = Math.min(line.length, from + SHOWN);
    String part =
        new String(line, from, to - from, format.encoding()).replaceAll("\\p{Cntrl}", " ");
    return (from > 0 ? "..." : "") + part + (to < line.length ? "..." : "");
  }

  /** Works on bytes, since decoding would hide those that are not valid. */
  private Object meaning(byte[] line) throws IOException {
    String text = new String(line, ISO_8859_1);
    if (format.serde() == LineFormat.Serde.JSON) {
      try (JsonParser json = Json.FACTORY.createParser(line)) {
        json.nextToken();
        Object value = Json.value(json);
        return json.nextToken() == null ? value : text;
      } catch (JsonProcessingException notOneValue) {
        return text;
      }
    } else if (format.serde() == LineFormat.Serde.CSV) {
      return text.replace(String.valueOf(format.csvQuote()), "");
    }
    String delimiter = new String(format.fieldDelimiter(), ISO_8859_1);
    List<String> fields = new ArrayList<>(List.of(text.split(Pattern.quote(delimiter), -1)));
    String nullText = new String(format.nullText().getBytes(UTF_8), ISO_8859_1);
    while (!fields.isEmpty() && fields.get(fields.size() - 1).equals(nullText)) {
      fields.remove(fields.size() - 1);
    }
    fields.replaceAll(
        field ->
            BOOLEAN.matcher(field).matches()
                ? field.toLowerCase(Locale.ROOT)
                : withoutIdleZeros(field));
    return fields;
  }

  private static String withoutIdleZeros(String text) {
    return IDLE_ZEROS.matcher(text).replaceAll("$1");
  }

  /** Jackson is loaded only for JSON. */
  private static final class Json {
    static final JsonFactory FACTORY = new JsonFactory();

    /** An object's members without those that are null, each key with all its values. */
    static Object value(JsonParser json) throws IOException {
      JsonToken token = json.currentToken();
      if (token == JsonToken.START_OBJECT) {
        Map<String, List<Object>> members = new HashMap<>();
        while (json.nextValue() != JsonToken.END_OBJECT) {
          if (json.currentToken() != JsonToken.VALUE_NULL) {
            members.computeIfAbsent(json.currentName(), key -> new ArrayList<>()).add(value(json));
          }
        }
        return members;
      } else if (token == JsonToken.START_ARRAY) {
        List<Object> items = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
          items.add(value(json));
        }
        return items;
      } else if (token == JsonToken.VALUE_STRING) {
        return withoutIdleZeros(json.getText());
      }
      return token == null
          ? ""
          : token.isNumeric() ? json.getDecimalValue().stripTrailingZeros() : token;
    }
  }

  /** All of a file's lines, headers and footers too. */
  private final class Lines implements Closeable {
    private final LineBlocks blocks;
    private int position;

    Lines(Path path) throws IOException {
      InputStream in = Compression.ofHadoopName(path.toString()).open(path);
      blocks = new LineBlocks(in, Long.MAX_VALUE, Integer.MAX_VALUE, true, 0, 0);
    }

    byte @Nullable [] next() throws IOException {
      if (position == blocks.to()) {
        context.executor().checkpoint();
        boolean found = blocks.next();
        position = found ? blocks.from() : blocks.to();
        if (!found) {
          return null;
        }
      }
      int start = position;
      position = new ByteSearch(blocks.bytes()).first((byte) '\n', start, blocks.to()) + 1;
      return Arrays.copyOfRange(blocks.bytes(), start, position - 1);
    }

    @Override
    public void close() throws IOException {
      blocks.close();
    }
  }
}
