package dev.skep.embedded.format;

import dev.skep.hiveql.PartitionSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the files of a statement's target, so that a changed row can name its file cheaply. */
public final class FileNumbers {
  private record Key(PartitionSpec partition, String location) {}

  private final Map<Key, Integer> numbers = new HashMap<>();
  private final List<ScannedFile> files = new ArrayList<>();

  public synchronized int of(ScannedFile file) {
    return numbers.computeIfAbsent(
        new Key(file.partition(), file.file().location()),
        key -> {
          files.add(file);
          return files.size() - 1;
        });
  }

  /** The files so far, each at its number. */
  public synchronized List<ScannedFile> all() {
    return List.copyOf(files);
  }
}
