package dev.skep.project;

import dev.skep.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a trial takes from its base's settings: the keys that decide a query's answer. It never
 * takes those through which it could act on production, such as connections, engines and alerts.
 */
final class InheritedSettings {
  private static final Set<String> KEYS =
      Set.of("hive_version", "timezone", "params", "set", "kerberos");

  private InheritedSettings() {}

  /** Both are valid settings. The trial's own values win, name by name. */
  static Yaml merge(Yaml trial, Yaml base) {
    Yaml.Mapping inherited = ((Yaml.Mapping) base).only(KEYS::contains);
    Map<String, Yaml.Entry> merged =
        new LinkedHashMap<>(((Yaml.Mapping) trial).over(inherited).entries());
    for (String key : List.of("params", "set")) {
      Yaml.Entry own = merged.get(key);
      Yaml.Entry theirs = inherited.entries().get(key);
      if (own != null
          && theirs != null
          && own.value() instanceof Yaml.Mapping first
          && theirs.value() instanceof Yaml.Mapping second) {
        merged.put(key, new Yaml.Entry(own.key(), first.over(second)));
      }
    }
    return new Yaml.Mapping(merged, trial.position());
  }
}
