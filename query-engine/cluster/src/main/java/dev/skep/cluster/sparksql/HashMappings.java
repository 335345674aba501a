package dev.skep.cluster.sparksql;

import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.Primitive;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Hashes and digests. */
final class HashMappings {
  // The constants of MurmurHash3, and Hive's seed.
  private static final int SEED = 104_729;
  private static final int C1 = 0xcc9e2d51;
  private static final int C2 = 0x1b873593;
  private static final int STEP = 0xe6546b64;
  private static final int F1 = 0x85ebca6b;
  private static final int F2 = 0xc2b2ae35;

  private static final int FIRST_GREGORIAN_YEAR = 1583;

  private HashMappings() {}

  static void addTo(Mappings mappings) {
    mappings.same("md5 sha sha1 crc32(string|binary)");
    mappings.same("sha2(string|binary, int)");
    mappings.add("mask_hash(string|varchar)", "sha2({0}, 256)");
    mappings.add("hash(any...)", HashMappings::classic);
    mappings.add("murmur_hash(boolean|integral|float|double|text|date...)", HashMappings::murmur);
  }

  /** The hash of a CHAR or VARCHAR starts from 1, as that of a string does after the byte 1. */
  private static String classic(SparkCall call) {
    StringJoiner values = new StringJoiner(", ", "{GenericUDFHash}(", ")");
    for (int i = 0; i < call.size(); i++) {
      HiveType type = call.type(i);
      if (type == Primitive.TIMESTAMP) {
        values.add(Templates.fill(ofTimestamp(call), "{" + i + "}"));
        continue;
      } else if (!type.isText() && !HiveClasses.takes(type)) {
        throw call.refusal("of " + type);
      }
      values.add(
          (type.isText() && type != Primitive.STRING ? "concat('\\001', {%d})" : "{%d}")
              .formatted(i));
    }
    return values.toString();
  }

  /**
   * Hive folds the seconds and nanoseconds, packed in a BIGINT, into an INT. It counts the seconds
   * of earlier years by the Julian calendar.
   */
  private static String ofTimestamp(SparkCall call) {
    String packed =
        "shiftleft(%s, 30) | pmod(%s, 1000000) * 1000"
            .formatted(SparkCasts.SECONDS, SparkCasts.MICROS);
    String folded = Templates.fill("CAST(shiftrightunsigned({0}, 32) ^ {0} AS INT)", packed);
    return "if(year({0}) < %d, %s, %s)"
        .formatted(FIRST_GREGORIAN_YEAR, DateParser.failBefore(call, FIRST_GREGORIAN_YEAR), folded);
  }

  /** Hive 2.3 has no such class. Without ANSI mode, Spark's INT arithmetic wraps as Java's does. */
  private static String murmur(SparkCall call) {
    String hash = "0";
    for (int i = 0; i < call.size(); i++) {
      hash =
          "(%s * 31 + coalesce(%s, 0))"
              .formatted(hash, Templates.fill(murmurOf(call.type(i)), "{" + i + "}"));
    }
    return hash;
  }

  private static String murmurOf(HiveType type) {

    String bytes =
        switch (type.toString()) {
          case "void", "boolean", "tinyint" -> null;
          case "int" -> "right(lpad(hex({0}), 16, '0'), 8)";
          case "smallint" -> "right(lpad(hex({0}), 16, '0'), 4)";
          // Hive takes the bits of a floating-point number as an integer, and hashes that integer's
          // bits as such a number.
          case "float" ->
              "if({0} IS NULL, NULL, right(lpad(hex({GenericUDFHash}(CAST({GenericUDFHash}({0}) AS FLOAT))), 16, '0'), 8))";
          case "double" ->
              "lpad(hex(%s), 16, '0')".formatted(bits("CAST(" + bits("{0}") + " AS DOUBLE)"));
          case "date" -> "right(lpad(hex(unix_date({0})), 16, '0'), 8)";
          case "bigint" -> "lpad(hex({0}), 16, '0')";
          default -> "hex({0})";
        };
    return bytes == null ? "CAST({0} AS INT)" : Templates.fillOnce(murmurOfHex(), List.of(bytes));
  }

  private static String bits(String number) {
    return "if(%1$s IS NULL, NULL, CAST({GenericUDFReflect}('java.lang.Double', 'doubleToLongBits', coalesce(%1$s, 0D)) AS BIGINT))"
        .formatted(number);
  }

  /** Unlike the published algorithm, Hive's takes the last one to three bytes as signed. */
  private static String murmurOfHex() {
    String blocks = "CAST(length({0}) div 8 AS INT)";
    String mixed =
        "aggregate(slice(sequence(0, %1$s), 1, %1$s), %2$d, (h, i) -> %3$s * 5 + %4$d)"
            .formatted(blocks, SEED, rotate("h ^ " + scramble(word("i", "INT")), 13), STEP);
    String hash =
        "%s ^ %s ^ CAST(length({0}) div 2 AS INT)"
            .formatted(mixed, scramble(word(blocks, "TINYINT")));
    return shiftIn(shiftIn(shiftIn(hash, 16) + " * " + F1, 13) + " * " + F2, 16);
  }

  /** Four bytes of the hexadecimal text, little-endian. A byte past the end is 0. */
  private static String word(String block, String byteType) {
    return IntStream.range(0, Integer.BYTES)
        .mapToObj(
            i ->
                "shiftleft(coalesce(CAST(CAST(conv(substr({0}, 8 * %s + %d, 2), 16, 10) AS INT) AS %s), 0), %d)"
                    .formatted(block, 2 * i + 1, byteType, Byte.SIZE * i))
        .collect(Collectors.joining(" ^ ", "(", ")"));
  }

  private static String scramble(String word) {
    return "(" + rotate(word + " * " + C1, 15) + " * " + C2 + ")";
  }

  private static String rotate(String word, int bits) {
    return Templates.fill(
        "(shiftleft({0}, %d) | shiftrightunsigned({0}, %d))".formatted(bits, Integer.SIZE - bits),
        word);
  }

  private static String shiftIn(String word, int bits) {
    return Templates.fill("({0} ^ shiftrightunsigned({0}, " + bits + "))", word);
  }
}
