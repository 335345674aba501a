package dev.skep.servers;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where {@code test-servers/install} puts a server. */
public record Installation(String name) {
  public Path folder() {
    String home = Path.of(System.getProperty("user.home"), ".cache", "skep-tests").toString();
    return Path.of(System.getenv().getOrDefault("SKEP_SERVERS", home), name);
  }

  /** Whether tests should use it. In CI they always do, so that a missing server fails them. */
  public boolean expected() {
    return Files.isDirectory(folder()) || Boolean.parseBoolean(System.getenv("CI"));
  }

  /** Why a test is skipped. */
  public String howToInstall() {
    return "This needs a real " + name + ". Install it with: test-servers/install " + name;
  }
}
