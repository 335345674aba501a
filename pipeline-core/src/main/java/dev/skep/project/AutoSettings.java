package dev.skep.project;

import dev.skep.yaml.ByteSize;
import dev.skep.yaml.DefinitionException;
import dev.skep.yaml.InvalidValueException;
import dev.skep.yaml.Template;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * An engine of the type {@code auto}. To all but a task's attempt, it is an embedded engine.
 *
 * @param large the name of the cluster engine
 * @param upTo the most that a task may read on the embedded engine
 */
public record AutoSettings(String large, ByteSize upTo) {
  static final String TYPE = "auto";
  private static final ByteSize USUAL_LIMIT = new ByteSize(20L << 30);
  private static final Set<String> KEYS = Set.of("type", "large", "up_to", "hive_version");

  static AutoSettings of(Project project, String name) {
    Map<String, Template> keys = project.settings().engines().getOrDefault(name, Map.of());
    keys.forEach(
        (key, value) -> {
          if (!KEYS.contains(key)) {
            throw value.error(
                "Unknown key '%s'. An auto engine takes large, up_to and hive_version."
                    .formatted(key));
          }
        });
    Template large = keys.get("large");
    if (large == null) {
      throw new DefinitionException(
          "The engine '%s' needs 'large': the name of the cluster engine for large tasks."
              .formatted(name));
    }
    String cluster = project.fill(large);
    project.requireEngine(cluster, large::error);
    if (!project.isCluster(cluster)) {
      throw large.error("'large' must name an engine of the type hive or spark.");
    } else if (project.settings().catalog().isEmpty()) {
      throw large.error(
          "Both sides of an auto engine must see the same tables. Name the cluster's metastore as the 'catalog'.");
    }
    Template limit = keys.get("up_to");
    try {
      return new AutoSettings(
          cluster, limit == null ? USUAL_LIMIT : ByteSize.parse(project.fill(limit)));
    } catch (InvalidValueException e) {
      throw Objects.requireNonNull(limit).error(String.valueOf(e.getMessage()));
    }
  }
}
