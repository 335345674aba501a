package dev.skep.yaml;

import dev.skep.hiveql.Position;
import dev.skep.hiveql.Spelling;
import dev.skep.hiveql.SqlText;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Maps YAML to records. A component {@code maxRejects} is the key {@code max_rejects}, and its type
 * is one of:
 *
 * <ul>
 *   <li>a scalar that {@link Scalars} knows, a {@link Template}, or {@link Yaml} to be mapped
 *       later;
 *   <li>a record, also {@link Inline} or with a {@link Shorthand};
 *   <li>{@code Optional}, {@link Located}, {@code List} (which also takes one bare item) or {@code
 *       Map} (ordered) of these;
 *   <li>{@link Position}, which is no key: it receives the place of the record.
 * </ul>
 *
 * <p>A key is required unless it has a {@link Default} or is an {@code Optional}, {@code List},
 * {@code Map} or {@code boolean}. A constructor refuses values with {@link InvalidValueException}.
 */
public final class RecordMapper {
  private final Function<Template, String> fill;

  RecordMapper(Function<Template, String> fill) {
    this.fill = fill;
  }

  /** Fails, with a suggestion, on the first key that is not known. */
  public static void refuseUnknownKeys(Yaml.Mapping mapping, Collection<String> known) {
    for (Yaml.Entry entry : mapping.entries().values()) {
      String key = entry.key().text();
      if (!known.contains(key)) {
        String hint = Spelling.didYouMean(key, known);
        throw new DefinitionException(
            entry.key().position(),
            "Unknown key '"
                + key
                + "'."
                + (hint.isEmpty() ? " The keys here are " + String.join(", ", known) + "." : hint));
      }
    }
  }

  Object map(Yaml value, Type type, String subject) {
    if (type instanceof ParameterizedType generic) {
      return container(value, generic, subject);
    }
    Class<?> target = (Class<?>) type;
    if (target == Yaml.class) {
      return value;
    } else if (target == Yaml.Mapping.class) {
      return mapping(value, subject);
    } else if (target == Template.class) {
      return scalar(value, subject).template();
    }
    Optional<Function<String, Object>> parser = Scalars.parser(target);
    if (parser.isEmpty()) {
      return record(expandShorthand(value, target, subject), target);
    }
    String text = fill.apply(scalar(value, subject).template());
    try {
      return parser.get().apply(text);
    } catch (InvalidValueException e) {
      throw new DefinitionException(value.position(), String.valueOf(e.getMessage()));
    }
  }

  private Object container(Yaml value, ParameterizedType type, String subject) {
    Type[] arguments = type.getActualTypeArguments();
    if (type.getRawType() == Optional.class) {
      return Optional.of(map(value, arguments[0], subject));
    }
    if (type.getRawType() == Located.class) {
      return new Located<>(map(value, arguments[0], subject), value.position());
    }
    if (type.getRawType() == List.class) {
      List<Object> items = new ArrayList<>();
      if (value instanceof Yaml.Sequence sequence) {
        sequence.items().forEach(i -> items.add(map(i, arguments[0], "an item of " + subject)));
      } else if (!isBlank(value)) {
        items.add(map(value, arguments[0], subject));
      }
      return List.copyOf(items);
    }
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (Yaml.Entry entry : mapping(value, subject).entries().values()) {
      entries.put(
          map(entry.key(), arguments[0], "a key of " + subject),
          map(entry.value(), arguments[1], quoted(entry.key().text())));
    }
    return Collections.unmodifiableMap(entries);
  }

  private static Yaml.Mapping expandShorthand(Yaml value, Class<?> type, String subject) {
    if (!(value instanceof Yaml.Mapping) && !isBlank(value)) {
      for (Key key : Key.of(type)) {
        if (key.shorthand()) {
          Position at = value.position();
          Yaml.Scalar name =
              new Yaml.Scalar(new Template(SqlText.generated(key.name(), at)), at, false);
          return new Yaml.Mapping(Map.of(key.name(), new Yaml.Entry(name, value)), at);
        }
      }
    }
    return mapping(value, subject);
  }

  private Object record(Yaml.Mapping mapping, Class<?> type) {
    refuseUnknownKeys(mapping, Key.names(type));
    return construct(mapping, type);
  }

  private Object construct(Yaml.Mapping mapping, Class<?> type) {
    List<Key> keys = Key.components(type);
    Class<?>[] types = new Class<?>[keys.size()];
    Object[] values = new Object[keys.size()];
    for (int i = 0; i < values.length; i++) {
      types[i] = keys.get(i).component().getType();
      values[i] = component(mapping, keys.get(i));
    }
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(types);
      constructor.setAccessible(true);
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof InvalidValueException invalid) {
        Optional<Yaml.Entry> blamed = invalid.key().map(mapping.entries()::get);
        throw new DefinitionException(
            blamed.map(entry -> entry.key().position()).orElse(mapping.position()),
            String.valueOf(invalid.getMessage()));
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  private Object component(Yaml.Mapping mapping, Key key) {
    if (key.type() == Position.class) {
      return mapping.position();
    }
    if (key.inlined()) {
      return construct(mapping, key.component().getType());
    }
    Yaml.Entry entry = mapping.entries().get(key.name());
    if (entry != null) {
      return map(entry.value(), key.type(), quoted(key.name()));
    }
    Optional<String> preset = key.defaultYaml();
    if (preset.isPresent()) {
      return map(YamlReader.parse(preset.get(), mapping.position().file()), key.type(), key.name());
    }
    return key.emptyValue().orElseThrow(() -> missing(mapping, key));
  }

  private static DefinitionException missing(Yaml.Mapping mapping, Key key) {
    return new DefinitionException(
        mapping.position(),
        ("The key '" + key.name() + "' is missing. " + key.description()).strip());
  }

  private static Yaml.Scalar scalar(Yaml value, String subject) {
    if (!(value instanceof Yaml.Scalar scalar)) {
      throw new DefinitionException(
          value.position(),
          "Expected a single value for "
              + subject
              + ", but found "
              + (value instanceof Yaml.Sequence ? "a list" : "keys")
              + ". Quote text that starts with [ or { or holds ': '.");
    }
    if (scalar.blank()) {
      throw new DefinitionException(
          value.position(),
          "There is no value for " + subject + ". Give one, or write '' for empty text.");
    }
    return scalar;
  }

  private static Yaml.Mapping mapping(Yaml value, String subject) {
    if (value instanceof Yaml.Mapping mapping) {
      return mapping;
    }
    if (isBlank(value)) {
      return Yaml.Mapping.empty(value.position());
    }
    throw new DefinitionException(
        value.position(),
        "Expected 'key: value' lines for "
            + subject
            + ", but found "
            + (value instanceof Yaml.Sequence ? "a list. Remove the dashes." : "a single value."));
  }

  private static boolean isBlank(Yaml value) {
    return value instanceof Yaml.Scalar scalar && scalar.blank();
  }

  private static String quoted(String key) {
    return "'" + key + "'";
  }
}
