package dev.skep.cli.diff;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Every file and folder below some of a project's folders, to show that a command changed none. */
final class FolderState {
  private FolderState() {}

  static List<String> of(Path project, String... folders) throws IOException {
    List<String> state = new ArrayList<>();
    for (String folder : folders) {
      try (Stream<Path> all = Files.walk(project.resolve(folder))) {
        for (Path path : all.sorted().toList()) {
          state.add(
              project.relativize(path)
                  + (Files.isDirectory(path)
                      ? "/"
                      : " " + Arrays.hashCode(Files.readAllBytes(path))));
        }
      }
    }
    return state;
  }
}
