package dev.skep.embedded.write;

/** One analyzed branch of an INSERT. */
interface Write {
  /** Names where the rows go. No two branches may have the same. */
  String destination();

  /** Runs the query into scratch files, and returns the step that puts them in place. */
  Runnable stage();
}
