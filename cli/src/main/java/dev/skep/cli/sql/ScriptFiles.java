package dev.skep.cli.sql;

import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.SqlText;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads scripts. A relative path starts from {@code folder}. */
record ScriptFiles(Path folder) {
  /** Lines end in LF, as in Hive, so a string over several lines is the same from any editor. */
  SqlText read(String name, Position namedAt) {
    Path file = folder.resolve(name.replaceFirst("^file:(//)?", ""));
    try {
      return SqlText.ofFile(Files.readString(file).replace("\r\n", "\n").replace('\r', '\n'), name);
    } catch (NoSuchFileException e) {
      throw new HiveQlException(Code.NOT_FOUND, namedAt, "There is no script " + file + ".");
    } catch (CharacterCodingException e) {
      throw notUtf8(name);
    } catch (IOException e) {
      throw new HiveQlException(
          Code.INVALID, namedAt, "Cannot read the script " + file + ": " + e + ".");
    }
  }

  static HiveQlException notUtf8(String name) {
    return new HiveQlException(
        Code.INVALID,
        Position.startOf(name),
        "The script is not UTF-8 text. Save it as UTF-8, or convert it, as with iconv -f GBK -t UTF-8.");
  }
}
