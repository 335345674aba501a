package dev.skep.formats.decode;

import dev.skep.formats.FileFormat;
import dev.skep.formats.value.Spellings;
import java.nio.charset.Charset;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What the user has declared about the sources. What is absent is found from each file.
 *
 * @param quote absent if the file's format decides, and 0 for none
 * @param backslashEscapes whether a backslash inside quotes protects the next character
 * @param headerLine 0 for none
 * @param records the dotted path of the array that holds a JSON document's records
 * @param allowEmpty whether a file may have no content at all
 */
public record DecodeOptions(
    Optional<FileFormat> format,
    Charset encoding,
    Optional<String> delimiter,
    Optional<Character> quote,
    boolean backslashEscapes,
    OptionalInt headerLine,
    Optional<String> sheet,
    Optional<String> records,
    TotalRow totalRow,
    boolean allowEmpty,
    Spellings spellings) {

  /** What becomes of a last row that holds only the word Total and numbers. */
  public enum TotalRow {
    REJECT,
    SKIP,
    KEEP
  }
}
