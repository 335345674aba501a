package dev.skep.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The metastores and Spark come without a client for S3, so they borrow Skep's jars. */
public final class S3Clients {
  private S3Clients() {}

  /** For the metastores, whose own Hadoop is too old for that client. */
  public static List<Path> forHive() throws IOException {
    return matching("(org.apache.h(adoop|ttp)|software.amazon|org.reactive).*");
  }

  public static List<Path> forSpark() throws IOException {
    return matching(".*(aws|amazon|reactive).*");
  }

  private static List<Path> matching(String names) throws IOException {
    try (Stream<Path> jars = Files.list(Checkout.SKEP_HOME.resolve("extensions/skep-hadoop"))) {
      return jars.filter(jar -> jar.getFileName().toString().matches(names)).toList();
    }
  }
}
