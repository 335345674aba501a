package dev.skep.hiveql.plan;

/**
 * An operator or function, resolved for its argument types. The engine that resolved it knows how
 * to run it. Two routines are equal when they compute the same thing.
 */
public interface Routine {
  /** Hive's name in lower case, such as {@code and}, {@code =} or {@code substr}. */
  String name();

  /** Whether the same arguments give the same result throughout a statement. */
  boolean deterministic();
}
