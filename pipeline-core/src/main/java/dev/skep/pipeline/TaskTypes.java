package dev.skep.pipeline;

import dev.skep.task.TaskType;
import java.util.Collections;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** The task types on the class path. */
public final class TaskTypes {
  private TaskTypes() {}

  private static final class Loaded {
    static final Map<String, TaskType> BY_KEY = new TreeMap<>();

    static {
      for (TaskType type : ServiceLoader.load(TaskType.class)) {
        BY_KEY.put(type.key(), type);
      }
    }
  }

  public static Map<String, TaskType> byKey() {
    return Collections.unmodifiableMap(Loaded.BY_KEY);
  }
}
