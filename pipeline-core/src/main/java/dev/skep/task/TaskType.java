package dev.skep.task;

/** A kind of task, found by {@link java.util.ServiceLoader}. */
public interface TaskType {
  /** The key that selects it in a task. */
  String key();

  /**
   * The record that the key's value maps to, by the rules of {@link dev.skep.yaml.RecordMapper}.
   */
  Class<? extends Task> declaration();
}
