package dev.skep.tasks.ingest;

import dev.skep.task.Task;
import dev.skep.task.TaskType;

/** The {@code ingest} task. */
public final class IngestType implements TaskType {
  @Override
  public String key() {
    return "ingest";
  }

  @Override
  public Class<? extends Task> declaration() {
    return Ingest.class;
  }
}
