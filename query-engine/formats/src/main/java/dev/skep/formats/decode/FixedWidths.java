package dev.skep.formats.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;

/**
 * Where a line's cells start, and what the file's first lines show about how it is padded.
 *
 * <p>A width counts characters in Unicode text and bytes in other charsets, where a Chinese
 * character takes two. Some programs count the other way, which shows if they pad every line.
 */
final class FixedWidths {
  /** Each cell's start, and then the end of the last. */
  final int[] starts;

  final int total;

  /** Whether most lines fill all the widths. */
  final boolean mostlyFull;

  /** Whether lines are filled up with blanks, so that a short one has lost something. */
  final boolean padded;

  /** Whether lines lack the blanks at their ends, and so also any last cells that are blank. */
  final boolean trimmed;

  private final Charset charset;
  private final boolean countsBytes;

  FixedWidths(int[] widths, Charset encoding, List<String> firstLines) {
    starts = new int[widths.length + 1];
    for (int i = 0; i < widths.length; i++) {
      starts[i + 1] = starts[i] + widths[i];
    }
    total = starts[widths.length];
    countsBytes = !encoding.name().contains("UTF") && encoding.canEncode();
    charset = countsBytes ? encoding : UTF_8;
    List<String> full =
        firstLines.stream()
            .filter(line -> length(line, true) == total || length(line, false) == total)
            .toList();
    mostlyFull = full.size() * 2 > firstLines.size();
    padded = mostlyFull && full.stream().anyMatch(line -> line.endsWith(" "));
    trimmed =
        !padded
            && firstLines.stream()
                .mapToInt(line -> length(line, countsBytes))
                .anyMatch(length -> length > starts[widths.length - 1] && length < total);
  }

  int size() {
    return starts.length - 1;
  }

  boolean countsBytes(String line) {
    boolean otherWay =
        mostlyFull && length(line, countsBytes) != total && length(line, !countsBytes) == total;
    return countsBytes != otherWay;
  }

  int length(String text, boolean inBytes) {
    return inBytes ? text.getBytes(charset).length : text.codePointCount(0, text.length());
  }
}
