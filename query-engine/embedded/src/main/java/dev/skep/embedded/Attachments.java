package dev.skep.embedded;

import dev.skep.engine.EngineException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** One object of each class, for as long as a statement or a session lasts. */
final class Attachments implements AutoCloseable {
  private final Map<Class<?>, Object> objects = new HashMap<>();
  private final Deque<AutoCloseable> toClose = new ArrayDeque<>();

  <T> T get(Class<T> type, Supplier<T> create) {
    // Not computeIfAbsent: creating one object may ask for another.
    Object object = objects.get(type);
    if (object == null) {
      object = create.get();
      objects.put(type, object);
      if (object instanceof AutoCloseable closeable) {
        toClose.push(closeable);
      }
    }
    return type.cast(object);
  }

  /** Closes them all, the newest first, and can be used again. */
  @Override
  public void close() {
    if (toClose.isEmpty()) {
      objects.clear();
      return;
    }
    try (Attachments unusedRest = this;
        AutoCloseable unusedNewest = toClose.pop()) {
      // Both are closed, in reverse order, whichever fails.
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new EngineException(EngineException.Kind.PLATFORM, String.valueOf(e.getMessage()), e);
    }
  }
}
