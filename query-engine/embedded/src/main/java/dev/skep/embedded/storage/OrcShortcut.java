package dev.skep.embedded.storage;

import dev.skep.embedded.StatementContext;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.engine.EngineException;
import dev.skep.formats.Helpers;
import dev.skep.formats.hadoop.OrcFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes ORC without a passing file, for as many keys as half of the memory holds writers. */
final class OrcShortcut implements Shortcut {
  private final Path stem;
  private final Executor executor;
  private final OrcFiles.Layout layout;
  private final List<String> keys;
  private final long fileBytes;
  private int runs;
  private OrcFiles.@Nullable Sink sink;

  OrcShortcut(StatementContext context, OrcFiles.Layout layout, List<String> keys, long fileBytes) {
    this.stem = context.newScratchPath();
    this.executor = context.executor();
    this.layout = layout;
    this.keys = keys;
    this.fileBytes = fileBytes;
  }

  @Override
  public String rest(String query) {
    close();
    OrcFiles.Target target =
        new OrcFiles.Target(
            layout, keys, Path.of(stem + "-" + runs++), fileBytes, executor.memoryBytes() / 2);
    executor.withConnection(unused -> sink = OrcFiles.load().sink(target, executor::proceed));
    OrcFiles.Sink opened = Objects.requireNonNull(sink);
    executor.once(opened.function().name(), opened.function()::register);
    return opened.sql(query);
  }

  @Override
  public Set<List<String>> keys() {
    return Objects.requireNonNull(sink).keys();
  }

  @Override
  public Map<List<String>, List<CopiedFile>> write(
      Supplier<Map<List<String>, List<CopiedFile>>> writeRest) {
    try {
      Map<List<String>, List<CopiedFile>> files = new LinkedHashMap<>(writeRest.get());
      int threads = Helpers.width(executor.memoryBytes());
      executor.withConnection(
          unused ->
              Objects.requireNonNull(sink)
                  .finish(threads)
                  .forEach((key, written) -> files.put(key, copied(written))));
      return files;
    } catch (EngineException e) {
      OrcFiles.Sink failed = sink;
      if (failed != null) {
        executor.withConnection(unused -> failed.function().rethrow());
      }
      throw e;
    } finally {
      close();
    }
  }

  private static List<CopiedFile> copied(List<OrcFiles.Written> files) {
    return files.stream()
        .map(file -> new CopiedFile(file.path(), OptionalLong.of(file.rows())))
        .toList();
  }

  private void close() {
    if (sink != null) {
      sink.close();
      sink = null;
    }
  }
}
