package dev.skep.engine;

import java.util.Optional;

/**
 * Who writes. It is kept with each partition version.
 *
 * @param run the run's id, by which all that it wrote is restored
 * @param dt the period that it processes
 */
public record Author(Optional<String> run, Optional<String> dt) {
  /** A statement outside any pipeline. */
  public static final Author USER = new Author(Optional.empty(), Optional.empty());
}
