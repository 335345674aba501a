package dev.skep.cli;

import dev.skep.json.JsonForms;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The output of {@code --json}. */
public final class Json {
  private Json() {}

  public static void print(Console console, Object value) {
    try {
      console
          .out()
          .println(
              JsonForms.newMapper().writerWithDefaultPrettyPrinter().writeValueAsString(value));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
