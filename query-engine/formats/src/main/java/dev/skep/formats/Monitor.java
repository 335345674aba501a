package dev.skep.formats;

/** The task that long work is done for. Both methods may be called from any thread. */
public interface Monitor {
  /** Reports that work has advanced. Throws, to end it, once the work is no longer wanted. */
  void advanced();

  /** Tells the user something that is no failure. */
  void warn(String text);
}
