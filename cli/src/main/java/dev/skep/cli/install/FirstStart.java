package dev.skep.cli.install;

/** Prepares the launcher's cache. */
public final class FirstStart {
  private FirstStart() {}

  public static void main(String[] arguments) throws java.io.IOException {
    NativeLibraries.unpack(java.nio.file.Path.of(arguments[0]));
  }
}
