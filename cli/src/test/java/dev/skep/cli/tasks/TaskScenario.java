package dev.skep.cli.tasks;

import dev.skep.cli.SkepProject;
import dev.skep.cli.SkepProject.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A project with one pipeline, {@code p}, whose single task each test rewrites and runs. */
abstract class TaskScenario {
  static final String DAY = "2021-03-01";
  static final String NEXT_DAY = "2021-03-02";

  SkepProject project;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project = new SkepProject(folder);
  }

  /** Runs a task whose YAML starts on line 3 of dags/p.yaml. */
  Result run(String dt, String task) {
    return define(task).run("p", dt);
  }

  SkepProject define(String task) {
    return project.write("dags/p.yaml", "tasks:\n  t:\n" + task.indent(4));
  }

  /** Fills the daily table {@code src}, whose last column is {@code dt}. */
  void source(String columns, String rows) {
    project.sql(
        "CREATE TABLE IF NOT EXISTS src (%s) PARTITIONED BY (dt STRING) STORED AS PARQUET; SET hive.exec.dynamic.partition.mode=nonstrict; INSERT OVERWRITE TABLE src PARTITION (dt) VALUES %s"
            .formatted(columns, rows));
  }

  List<String> rows(String table) {
    return project.sql("SELECT * FROM " + table).stream()
        .map(row -> row.replace('\t', '|'))
        .toList();
  }
}
