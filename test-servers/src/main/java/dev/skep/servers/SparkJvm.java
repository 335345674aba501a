package dev.skep.servers;

import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** Starts a JVM that has Spark on its class path. */
public final class SparkJvm {
  public static final Installation INSTALLATION = new Installation("spark");

  private static final List<String> OPENED =
      List.of(
          "java.io",
          "java.lang",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "jdk.internal.ref",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.security.action",
          "sun.util.calendar");

  private SparkJvm() {}

  /**
   * The command.
   *
   * @param extra a folder of classes or settings to put before Spark's jars
   * @param arguments JVM options, the main class and its arguments
   */
  public static ProcessBuilder command(Path extra, String... arguments) {
    return command(INSTALLATION, extra, arguments);
  }

  /** The same for another installation of Spark. */
  public static ProcessBuilder command(Installation spark, Path extra, String... arguments) {
    ProcessBuilder process =
        Jvm.command(
            OPENED,
            "--add-modules=jdk.incubator.vector",
            "-Dio.netty.tryReflectionSetAccessible=true",
            "-cp",
            classPath(spark, extra));
    process.command().addAll(List.of(arguments));
    process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return process;
  }

  public static String classPath(Path extra) {
    return classPath(INSTALLATION, extra);
  }

  private static String classPath(Installation spark, Path extra) {
    return extra + File.pathSeparator + spark.folder().resolve("lib/*");
  }
}
