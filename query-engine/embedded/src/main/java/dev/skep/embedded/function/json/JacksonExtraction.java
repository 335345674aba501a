package dev.skep.embedded.function.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The exact and slow way to follow paths: the parser that Hive uses, set as Hive sets it. */
final class JacksonExtraction {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .enable(JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
          .build();

  private JacksonExtraction() {}

  /** The text at each path; all are NULL unless the document is a JSON object or array. */
  static List<@Nullable String> extract(String json, List<JsonPath> paths) {
    List<@Nullable String> texts = new ArrayList<>();
    try {
      Object document = MAPPER.readValue(json, Object.class);
      for (JsonPath path : paths) {
        texts.add(print(isNested(document) ? path.find(document) : null));
      }
      return texts;
    } catch (JsonProcessingException e) {
      return Collections.<@Nullable String>nCopies(paths.size(), null);
    }
  }

  /** The text of a whole JSON value. */
  static @Nullable String text(String json) {
    try {
      return print(MAPPER.readValue(json, Object.class));
    } catch (JsonProcessingException e) {
      return null;
    }
  }

  private static @Nullable String print(@Nullable Object value) throws JsonProcessingException {
    return isNested(value) ? MAPPER.writeValueAsString(value) : Objects.toString(value, null);
  }

  private static boolean isNested(@Nullable Object value) {
    return value instanceof Map || value instanceof List;
  }
}
