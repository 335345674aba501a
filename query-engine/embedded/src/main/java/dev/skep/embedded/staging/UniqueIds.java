package dev.skep.embedded.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Generates short unique ids, which sort by age, for files, transactions and versions. */
public final class UniqueIds {
  private static final Pattern UNIQUE_NAME = Pattern.compile("[^./]*\\.sk[0-9a-z]{14}(\\.[^/]*)?");
  private static final Pattern HIDING = Pattern.compile("^[._]+");
  private static final Pattern PLAIN_EXTENSION = Pattern.compile("\\.\\w{1,12}");
  private static final int LONGEST_PART_BYTES = 100;
  private static final AtomicLong LAST = new AtomicLong();

  private UniqueIds() {}

  public static String next() {
    long now = System.currentTimeMillis() * 1000;
    long time = LAST.updateAndGet(last -> Math.max(last + 1, now));
    long random = ThreadLocalRandom.current().nextLong(36 * 36 * 36, 36 * 36 * 36 * 36);
    return Long.toString(time, 36) + Long.toString(random, 36);
  }

  /**
   * Inserts a unique id into a file name. It goes in the middle, because Hive reads the bucket from
   * the start of a name and the codec from the end.
   */
  public static String uniqueName(String name) {
    String visible = HIDING.matcher(name).replaceFirst("");
    int dot = visible.contains(".") ? visible.indexOf('.') : visible.length();
    String stem = visible.substring(0, dot);
    while (stem.getBytes(UTF_8).length > LONGEST_PART_BYTES) {
      stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
    }
    String rest = visible.substring(dot);
    return (stem.isEmpty() ? "data" : stem)
        + ".sk"
        + next()
        + (rest.getBytes(UTF_8).length > LONGEST_PART_BYTES ? extension(rest) : rest);
  }

  /**
   * A file's name, and those that it had before each time that {@link #uniqueName} was applied
   * again.
   */
  public static List<String> namesOf(String name) {
    List<String> names = new ArrayList<>(List.of(name));
    for (String earlier = withoutId(name); isUniqueName(earlier); earlier = withoutId(earlier)) {
      names.add(earlier);
    }
    return names;
  }

  private static String withoutId(String name) {
    return name.replaceFirst("\\.sk[0-9a-z]{14}", "");
  }

  /** Whether Skep named this file, and so wrote it. */
  public static boolean isUniqueName(String name) {
    return UNIQUE_NAME.matcher(name).matches();
  }

  /** The name's last extension with its dot, or nothing if that is not a plain word. */
  public static String extension(String name) {
    String extension = name.substring(Math.max(0, name.lastIndexOf('.')));
    return PLAIN_EXTENSION.matcher(extension).matches() ? extension : "";
  }
}
