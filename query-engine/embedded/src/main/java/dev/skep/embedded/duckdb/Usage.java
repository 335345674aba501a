package dev.skep.embedded.duckdb;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What queries have used: bytes are a sum, memory and spill are peaks. */
public record Usage(long bytesRead, long peakMemoryBytes, long spilledBytes) {
  public static final Usage NONE = new Usage(0, 0, 0);

  static final String ENABLE_PROFILE =
      """
      SET enable_profiling = 'no_output';
      SET custom_profiling_settings = '{"TOTAL_BYTES_READ": "true",
        "SYSTEM_PEAK_BUFFER_MEMORY": "true",
        "SYSTEM_PEAK_TEMP_DIR_SIZE": "true"}'""";

  private static final Pattern FIGURE = Pattern.compile("\"(\\w+)\": (\\d+)");

  /**
   * Adds one query's profile, whose own figures come before those of its operators. DuckDB adds a
   * new peak of memory to the last one, and so reports up to twice the truth.
   *
   * @param sampledMemory the most that was seen in use, or 0 if the query ended before any look
   */
  Usage plus(String profile, long sampledMemory) {
    int operators = profile.indexOf("\"children\"");
    Matcher figure = FIGURE.matcher(profile).region(0, Math.max(0, operators));
    long bytes = bytesRead;
    long memory = peakMemoryBytes;
    long spill = spilledBytes;
    while (figure.find()) {
      long value = Long.parseUnsignedLong(figure.group(2));
      switch (figure.group(1)) {
        case "total_bytes_read" -> bytes += value;
        case "system_peak_buffer_memory" ->
            memory =
                Math.max(memory, sampledMemory == 0 ? value : Math.max(sampledMemory, value / 2));
        case "system_peak_temp_dir_size" -> spill = Math.max(spill, value);
        default -> {}
      }
    }
    return new Usage(bytes, memory, spill);
  }

  Usage plus(Usage other) {
    return new Usage(
        bytesRead + other.bytesRead,
        Math.max(peakMemoryBytes, other.peakMemoryBytes),
        Math.max(spilledBytes, other.spilledBytes));
  }
}
