package dev.skep.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.skep.hiveql.TableName;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How Skep writes JSON. Records get snake_case keys, enums are in lower case, instants are ISO
 * text, and what is absent is null.
 */
public final class JsonForms {
  private JsonForms() {}

  public static ObjectMapper newMapper() {
    SimpleModule forms =
        new SimpleModule()
            .addSerializer(Instant.class, ToStringSerializer.instance)
            .addSerializer(TableName.class, ToStringSerializer.instance)
            .addSerializer(Enum.class, new Plain())
            .addSerializer(Optional.class, new Plain())
            .addSerializer(OptionalLong.class, new Plain());
    return new ObjectMapper()
        .registerModule(forms)
        .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
  }

  private static final class Plain extends JsonSerializer<Object> {
    @Override
    public void serialize(Object value, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      if (value instanceof Enum<?> constant) {
        json.writeString(constant.name().toLowerCase(Locale.ROOT));
      } else if (value instanceof OptionalLong number && number.isPresent()) {
        json.writeNumber(number.getAsLong());
      } else if (value instanceof Optional<?> optional && optional.isPresent()) {
        provider.defaultSerializeValue(optional.get(), json);
      } else {
        json.writeNull();
      }
    }
  }
}
