package org.apache.hadoop.hive.common;

import java.util.List;
import java.util.Map;

/**
 * Takes the place of Hive's class of this name, whose initialiser fails on Java 17 without {@code
 * --add-opens}. That option would slow every start of Skep, and the class only saves memory. Its
 * methods for paths serve Hive's planner, which functions do not reach.
 */
public final class StringInternUtils {
  private StringInternUtils() {}

  public static <K> Map<K, String> internValuesInMap(Map<K, String> map) {
    return map;
  }

  public static List<String> internStringsInList(List<String> list) {
    return list;
  }

  public static String[] internStringsInArray(String[] array) {
    return array;
  }

  public static String internIfNotNull(String text) {
    return text;
  }
}
