package dev.skep.planner;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.tree.Insert;
import dev.skep.place.Place;
import dev.skep.project.Project;
import dev.skep.yaml.Template;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the tables and folders that a task's HiveQL writes, as its engine finds them. */
record EnginePlaces(Project project, String engine) {
  private static final Pattern URI = Pattern.compile("(?s)(\\w+://[^/]*)(.*)");

  boolean onCluster() {
    return project.isCluster(engine);
  }

  /** Whether its HiveQL may go to a cluster, which knows statements that Skep does not. */
  boolean mayUseCluster() {
    return onCluster() || project.auto(engine).isPresent();
  }

  Place table(TableName table, PartitionSpec rows) {
    return Place.table(warehouse(), table.toString(), rows, "the table " + table);
  }

  Place folder(Insert.DirectoryTarget target) {
    return folder(target.path(), target.local());
  }

  /** {@code local} is whether a cluster finds the path on its own disk. */
  Place folder(String location, boolean local) {
    String path = location.replaceFirst("^file:(//(localhost)?)?(?=/)", "");
    String name = "the folder " + project.secrets().mask(path);
    Matcher uri = URI.matcher(path);
    if (uri.matches()) {
      return Place.remote(uri.group(1), uri.group(2), name);
    }
    return onCluster()
        ? Place.remote(warehouse() + (local ? " local" : ""), path, name)
        : Place.local(project.folder(), path, name);
  }

  /** Identifies the warehouse. Embedded engines share one, as do engines with the same URL. */
  private String warehouse() {
    if (!onCluster()) {
      return Project.EMBEDDED_ENGINE;
    }
    Template url = project.settings().engines().getOrDefault(engine, Map.of()).get("url");
    return url == null ? engine : url.text();
  }
}
