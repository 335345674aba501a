package dev.skep.cluster.sparksql;

import dev.skep.hiveql.HiveType.ArrayType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.Quoting;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions of text and bytes, regular expressions, JSON, URLs and XML. */
final class StringMappings {
  /** Hive's backslash escapes only a wildcard; before anything else it is itself. */
  private static final String LIKE_PATTERN =
      "replace(replace(replace({1}, %s, %s), %s, %s), %s, %s)"
          .formatted(
              Stream.of("\\", "\\\\", "\\\\_", "\\_", "\\\\%", "\\%")
                  .map(Quoting::string)
                  .toArray());

  private StringMappings() {}

  static void addTo(Mappings mappings) {
    addBasics(mappings);
    addSearches(mappings);
    addEncodings(mappings);
    addDocuments(mappings);
  }

  private static void addBasics(Mappings mappings) {
    mappings.same("length char_length character_length octet_length(string|binary)");
    mappings.same("concat(string|binary...)");
    mappings.add("concat_ws(text, text|array...)", StringMappings::joined);
    mappings.add("substr substring mid(string, bigint)", call -> substring(call, ""));
    mappings.add(
        "substr substring mid(string, bigint, bigint)",
        call -> substring(call, ", try_cast(if({2} < 0, 0, {2}) AS INT)"));
    mappings.add("substr substring mid(binary, int...)", "{UDFSubstr}({*})");
    mappings.add(
        "substring_index(text, text, tinyint|smallint|int)", "{GenericUDFSubstringIndex}({*})");
    mappings.same("trim ltrim rtrim upper ucase lower lcase reverse(string)");
    mappings.add("trim(string, string)", "trim(BOTH {1} FROM {0})");
    mappings.add("ltrim(string, string)", "trim(LEADING {1} FROM {0})");
    mappings.add("rtrim(string, string)", "trim(TRAILING {1} FROM {0})");
    // Hive 2.3's class also starts a word after a space outside ASCII, such as U+3000.
    mappings.add(
        "initcap(string)",
        "array_join(transform(split(lower({0}), %s), e -> initcap(e)), '')"
            .formatted(Quoting.string("(?<=[\\t-\\r\\x1c-\\x20])")));
    mappings.add(
        "lpad rpad(string, int, string)", call -> call.name() + "({0}, {1}, nullif({2}, ''))");
    mappings.same("repeat(string, int)");
    mappings.same("space(int)");
    mappings.add(
        "replace(string, string, string)",
        call -> isFilled(call, 1) ? "replace({*})" : "{UDFReplace}({*})");
    mappings.add("translate(string, string, string)", "{GenericUDFTranslate}({*})");
    mappings.add("quote(string)", "concat('\\'', replace({0}, '\\'', '\\\\\\''), '\\'')");
    mappings.add(
        "printf(string, string|integral|float|double|boolean|decimal...)",
        "{GenericUDFPrintf}({*})");
    mappings.add("format_number(number, integral|string)", "{GenericUDFFormatNumber}({*})");
    mappings.add("soundex(text)", "{GenericUDFSoundex}({0})");
    mappings.add("sentences(string...)", "{GenericUDFSentences}({*})");
    Map.of(
            "mask",
            "Mask",
            "mask_first_n",
            "MaskFirstN",
            "mask_last_n",
            "MaskLastN",
            "mask_show_first_n",
            "MaskShowFirstN",
            "mask_show_last_n",
            "MaskShowLastN")
        .forEach(
            (name, suffix) ->
                mappings.add(
                    name + "(string|varchar|integral, string|int...)",
                    call -> mask(call, "{GenericUDF" + suffix + "}({*})")));
    // A CHAR's padding is left as it is, unless the call names the masks or counts from the end.
    mappings.add("mask(char)", "{GenericUDFMask}({0})");
    mappings.add("mask_first_n(char, int)", "{GenericUDFMaskFirstN}({*})");
    mappings.add("mask_show_first_n(char, int)", "{GenericUDFMaskShowFirstN}({*})");
    mappings.add("reflect2(string|integral|float|double|boolean...)", "{GenericUDFReflect2}({*})");
    mappings.add(
        "reflect java_method(string|integral|float|double|boolean...)", "{GenericUDFReflect}({*})");
    mappings.same("uuid()");
  }

  private static void addSearches(Mappings mappings) {
    mappings.add("like(string, string)", "{0} LIKE " + LIKE_PATTERN);
    mappings.add("instr(string, string)", "if({0} = '' AND {1} = '', 0, instr({0}, {1}))");
    mappings.add("locate position(string, string)", "instr({1}, {0})");
    mappings.add("locate position(string, string, int)", "{GenericUDFLocate}({*})");
    mappings.add("find_in_set(string, string)", "{UDFFindInSet}({*})");
    mappings.add("field(string|integral|float|double...)", "{GenericUDFField}({*})");
    mappings.add("elt(int, string...)", call -> "elt({*})");
    mappings.add("levenshtein(text, text)", "{GenericUDFLevenshtein}({*})");
    mappings.add(
        "rlike regexp(string, string)",
        call ->
            isFilled(call, 1)
                ? "{0} RLIKE {1}"
                : "if({1} = '' AND {0} IS NOT NULL, false, {0} RLIKE {1})");
    mappings.add("regexp_extract(string, string, int...)", "{UDFRegExpExtract}({*})");
    mappings.same("regexp_replace(string, string, string)");
    mappings.add(
        "split(string, string)",
        call -> isFilled(call, 1) ? "split({*})" : "{GenericUDFSplit}({*})");
    mappings.add("str_to_map(array, string)", StringMappings::pairsToMap);
    mappings.add("str_to_map(string...)", StringMappings::textToMap);
  }

  private static void addEncodings(Mappings mappings) {
    mappings.add("ascii(string)", "{UDFAscii}({0})");
    mappings.add("chr(bigint|double)", "{UDFChr}({0})");
    mappings.same("hex(bigint|string|binary)");
    mappings.add("unhex(string)", "{UDFUnhex}({0})");
    mappings.same("bin(bigint)");
    mappings.add("conv(string, int, int)", "{UDFConv}(nullif({0}, ''), {1}, {2})");
    mappings.add("conv(integral, int, int)", "{UDFConv}(CAST({0} AS STRING), {1}, {2})");
    mappings.add("base64(binary)", "replace(base64({0}), '\\r\\n', '')");
    mappings.add("unbase64(string)", "{UDFUnbase64}({0})");
    mappings.add("encode(string, string)", "{GenericUDFEncode}({*})");
    mappings.add("decode(binary, string)", "{GenericUDFDecode}({*})");
    mappings.add("aes_encrypt(string|binary, string|binary)", "{GenericUDFAesEncrypt}({*})");
    mappings.add("aes_decrypt(binary, string|binary)", "{GenericUDFAesDecrypt}({*})");
  }

  private static void addDocuments(Mappings mappings) {
    mappings.add("get_json_object(string, string)", "{UDFJson}({*})");
    mappings.add("json_tuple(string...)", StringMappings::jsonFields);
    mappings.add("to_json(array|map|struct)", call -> SparkText.template(call.type(0)));
    mappings.add(
        "to_json(text|date|timestamp|integral|boolean)",
        call ->
            "if({0} IS NULL, NULL, "
                + SparkText.member("{0}", call.type(0).isText() ? Primitive.STRING : call.type(0))
                + ")");
    // Spark teaches Java more schemes, such as hdfs, for which Hive gives NULL.
    mappings.add(
        "parse_url(string...)",
        "if({0} RLIKE "
            + Quoting.string("(?i)^[\\x00- ]*(url:)?(https?|ftp|file|jar|mailto):")
            + ", {UDFParseUrl}({*}), NULL)");
    // The analyzer has turned each part into a call of parse_url.
    mappings.add(
        "parse_url_tuple(string...)",
        call -> {
          if (call.type() instanceof ArrayType) {
            throw call.refusal("with parts that are not constants");
          }
          return "struct({*})";
        });
    mappings.add("xpath(string, string)", "{GenericUDFXPath}({*})");
    mappings.add("xpath_string(string, string)", "{UDFXPathString}({*})");
    mappings.add("xpath_boolean(string, string)", "{UDFXPathBoolean}({*})");
    mappings.add("xpath_short(string, string)", "{UDFXPathShort}({*})");
    mappings.add("xpath_int(string, string)", "{UDFXPathInteger}({*})");
    mappings.add("xpath_long(string, string)", "{UDFXPathLong}({*})");
    mappings.add("xpath_float(string, string)", "{UDFXPathFloat}({*})");
    mappings.add("xpath_double xpath_number(string, string)", "{UDFXPathDouble}({*})");
  }

  /**
   * Whether an argument is a constant that is not empty. Spark treats the empty one differently.
   */
  private static boolean isFilled(SparkCall call, int index) {
    return !call.text(index).orElse("").isEmpty();
  }

  /** Hive 2.3's classes leave the number 0 unmasked, and Hive 4's mask its one digit. */
  private static String mask(SparkCall call, String byClass) {
    String failure =
        "raise_error('On Spark, "
            + call.name()
            + " does not mask the number 0 as Hive does. Cast it to STRING.')";
    return call.type(0).isIntegral() ? "if({0} = 0, " + failure + ", " + byClass + ")" : byClass;
  }

  /** Hive spells out an array's NULL elements. */
  private static String joined(SparkCall call) {
    return IntStream.range(0, call.size())
        .mapToObj(
            i ->
                (call.type(i).isComplex() ? "transform({%d}, e -> coalesce(e, 'null'))" : "{%d}")
                    .formatted(i))
        .collect(Collectors.joining(", ", "concat_ws(", ")"));
  }

  /** A position that is no INT gives NULL, and one before the start of the text gives nothing. */
  private static String substring(SparkCall call, String length) {
    String start = "try_cast({1} AS INT)";
    return call.constant(1, Long.class).orElse(-1L) >= 0
        ? "substr({0}, " + start + length + ")"
        : "substr({0}, if(%1$s < -length({0}), 2147483647, %1$s)%2$s)".formatted(start, length);
  }

  /** Takes the pairs and a plain separator. */
  private static String pairsToMap(SparkCall call) {
    return toMap(
        "{0}", "substring_index(e, {1}, 1), substr(e, nullif(instr(e, {1}), 0) + length({1}))");
  }

  /** Hive 2.3's class would lose the order of the entries. */
  private static String textToMap(SparkCall call) {
    for (int i = 1; i < call.size(); i++) {
      if (call.text(i).orElse("").isEmpty()) {
        throw call.refusal("with a separator that is empty or not a constant");
      }
    }
    String parts = "split(e, " + (call.size() > 2 ? "{2}" : "':'") + ", 2)";
    return toMap(
        "split({0}, " + (call.size() > 1 ? "{1}" : "','") + ", -1)",
        "get(%1$s, 0), get(%1$s, 1)".formatted(parts));
  }

  /** Empty pairs at the end are dropped, and NULL has none. {@code entry} splits the pair e. */
  private static String toMap(String pairs, String entry) {
    String last = "coalesce(array_max(transform(%1$s, (e, i) -> if(e = '', 0, i + 1))), 0)";
    String kept = "coalesce(if(size(%1$s) = 1, %1$s, slice(%1$s, 1, " + last + ")), array())";
    return ("map_from_entries(transform(" + kept + ", e -> struct(%2$s)))").formatted(pairs, entry);
  }

  /** Each key becomes a path, which can spell only some keys. */
  private static String jsonFields(SparkCall call) {
    StringJoiner fields = new StringJoiner(", ", "struct(", ")");
    for (int i = 1; i < call.size(); i++) {
      String key =
          call.text(i)
              .filter(text -> text.matches("[\\w\\-: ]+"))
              .orElseThrow(
                  () ->
                      call.refusal(
                          "with a key that is not a constant of ASCII letters, digits and _-:"));
      fields.add("{UDFJson}({0}, " + Quoting.string("$." + key) + ")");
    }
    return fields.toString();
  }
}
