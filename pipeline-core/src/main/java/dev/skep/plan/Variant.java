package dev.skep.plan;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The {@code --param} and {@code --engine} values of a run. Only a plain run completes a period.
 */
public record Variant(Map<String, String> parameters, Optional<String> engine) {
  public static final Variant PLAIN = new Variant(Map.of(), Optional.empty());

  public Variant {
    parameters = Collections.unmodifiableMap(new TreeMap<>(parameters));
  }

  public boolean plain() {
    return parameters.isEmpty() && engine.isEmpty();
  }

  /** Empty for a plain run. */
  public String encode() {
    Lines lines = new Lines();
    engine.ifPresent(lines::add);
    parameters.forEach((name, value) -> lines.add(name, value));
    return lines.toString();
  }

  public static Variant decode(String text) {
    Map<String, String> parameters = new HashMap<>();
    Optional<String> engine = Optional.empty();
    for (List<String> row : Lines.parse(text)) {
      if (row.size() == 1) {
        engine = Optional.of(row.get(0));
      } else {
        parameters.put(row.get(0), row.get(1));
      }
    }
    return new Variant(parameters, engine);
  }

  @Override
  public String toString() {
    StringJoiner options = new StringJoiner(" ");
    parameters.forEach((name, value) -> options.add("--param " + name + "=" + value));
    engine.ifPresent(name -> options.add("--engine " + name));
    return options.toString();
  }
}
