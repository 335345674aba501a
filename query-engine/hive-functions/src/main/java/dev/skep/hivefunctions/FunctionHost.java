package dev.skep.hivefunctions;

import dev.skep.formats.udf.FunctionException;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.Callable;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.jspecify.annotations.Nullable;

/**
 * Gives function code what a Hive task gives it: its jars as the context class loader, and one
 * thread at a time, since users' classes often keep state in static fields.
 */
final class FunctionHost {
  private final ClassLoader loader;

  FunctionHost(ClassLoader loader) {
    this.loader = loader;
  }

  ClassLoader loader() {
    return loader;
  }

  synchronized <T extends @Nullable Object> T run(Callable<T> work) {
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return work.call();
    } catch (FunctionException e) {
      throw e;
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      throw new FunctionException(explain(e), e);
    } finally {
      thread.setContextClassLoader(outer);
    }
  }

  private static String explain(Throwable failure) {
    Throwable shown = failure;
    // Hive wraps what a reflective call throws in a message that holds the whole row.
    for (Throwable link = failure; link != null; link = link.getCause()) {
      if (link instanceof InvocationTargetException && link.getCause() != null) {
        shown = link.getCause();
      }
    }
    if (shown instanceof NoClassDefFoundError || shown instanceof ClassNotFoundException) {
      return "a class is missing: "
          + String.valueOf(shown.getMessage()).replace('/', '.')
          + ". Add the jar that holds it with ADD JAR";
    }
    String message = shown.getMessage();
    return shown instanceof HiveException && message != null ? message.strip() : shown.toString();
  }
}
