package dev.skep.tasks.export;

import dev.skep.task.Task;
import dev.skep.task.TaskType;

/** The {@code export} task. */
public final class ExportType implements TaskType {
  @Override
  public String key() {
    return "export";
  }

  @Override
  public Class<? extends Task> declaration() {
    return Export.class;
  }
}
