package dev.skep.servers;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Builds command lines for the JDK that runs this code. */
public final class Jvm {
  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private Jvm() {}

  /** A {@code java} command that opens these packages of java.base to reflection. */
  static ProcessBuilder command(List<String> opened, String... arguments) {
    List<String> command = new ArrayList<>(List.of(JAVA));
    opened.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  /** The source of a server's launcher, which a JVM with that server's jars compiles and runs. */
  static String source(String name) throws IOException {
    try (InputStream in = Jvm.class.getResourceAsStream(name + ".java.txt")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /** The text of a file such as hive-site.xml. */
  public static String siteFile(Map<String, String> settings) {
    return settings.entrySet().stream()
        .map(
            each ->
                "<property><name>%s</name><value>%s</value></property>"
                    .formatted(each.getKey(), each.getValue()))
        .collect(Collectors.joining("\n", "<configuration>\n", "\n</configuration>\n"));
  }
}
