package dev.skep.embedded.duckdb;

import dev.skep.duckdb.DuckDbError;
import dev.skep.engine.EngineException;
import dev.skep.engine.EngineException.Kind;
import dev.skep.hiveql.Position;
import java.sql.SQLException;

/** Turns DuckDB's error into a statement's failure, and decides whether a retry can help. */
final class ErrorTranslator {
  private ErrorTranslator() {}

  static EngineException translate(SQLException failure, Position position, long memoryBytes) {
    DuckDbError error = DuckDbError.of(failure);
    String type = error.type();

    if (type.equals("Out of Memory")) {
      return EngineException.tooLarge(position + ": " + outOfMemory(error, memoryBytes), failure);
    }
    Kind kind =
        switch (type) {
          case "IO", "Permission", "FATAL", "Connection", "" -> Kind.PLATFORM;
          default -> Kind.DATA;
        };
    return new EngineException(kind, position + ": " + error.reason(), failure);
  }

  private static String outOfMemory(DuckDbError error, long memoryBytes) {
    return error.detail().contains("max_temp_directory_size")
        ? "The statement spilled more than the warehouse's disk holds. Free some space."
        : "The statement needs more than its %d MB of memory. Raise the task's `memory`, or SET mapreduce.reduce.memory.mb."
            .formatted(memoryBytes >> 20);
  }
}
