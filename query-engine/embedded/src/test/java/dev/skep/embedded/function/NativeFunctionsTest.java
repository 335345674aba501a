package dev.skep.embedded.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.formats.udf.HiveFunctions;
import dev.skep.hiveql.Quoting;
import dev.skep.testkit.TestProject;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Compares native functions with Hive's own classes on random rows. For a longer run, set the
 * properties {@code skep.seed} and {@code skep.scale}.
 */
class NativeFunctionsTest {
  private static final int SCALE = Integer.getInteger("skep.scale", 1);
  private static final int ROWS = 300 * SCALE;
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");

  private final Random random = new Random(Long.getLong("skep.seed", 1));
  @TempDir Path folder;

  @Test
  void strings() {
    compare(
        "",
        "s STRING, t STRING, n INT",
        () ->
            row(
                text(8, "a|b|B|,|.|_|%|\\| | |\t|\n|é|ß|İ|Σ|ŉ|中|e\u0301|'"),
                text(2, "a|b|,|%|_|\\| |中"),
                number(9)),
        """
        length(s); octet_length(s); upper(s); lower(s); initcap(s); reverse(s); ascii(s); quote(s)
        concat(s, t, n); concat_ws(t, s, s); concat_ws('-', array(s, t), s, split(t, ','))
        substr(s, n); substr(s, n, 2); substr(s, 2, n); substr(s, 0, 2); substr(s, -3); substr(s, -3, n)
        substring_index(s, ',', n); substring_index(s, 'a', 1); substring_index(s, ' ', -1)
        trim(s); ltrim(s); rtrim(s); trim(s, t); ltrim(s, 'a中'); rtrim(s, ' \\t'); trim(s, '中é\\' a'); trim(s, 'ß')
        lpad(s, abs(n), t); rpad(s, abs(n), t); repeat(t, n); space(n); chr(n * 5000)
        instr(s, t); locate(t, s); locate('a', s, n); replace(s, t, '-'); translate(s, t, 'x')
        find_in_set(t, s); levenshtein(s, t); elt(n, s, t); `like`(s, t); `like`(s, concat('%', t, '%'))
        printf('%s|%d|%05d|%3d%%', s, n, n, n); hex(s); hex(n); bin(n); base64(binary(s)); encode(s, 'UTF-8')
        str_to_map(s, ',', ' '); str_to_map(s, ' ', 'a'); md5(s); sha1(s); sha2(s, 256); sha2(s, 512); crc32(s)
        """);
  }

  @Test
  void mapsFromText() {
    compare(
        "",
        "s STRING",
        () -> row(text(12, "a|a|b|,|,|,|:|:|;|\"|\\|\t|\u0001|中|{0}| ")),
        """
        str_to_map(s); str_to_map(s, ':'); str_to_map(s, ',,', '::'); str_to_map(s, '中', '"')
        str_to_map(s, ' ', ' '); str_to_map(s, '[, ]', ':'); str_to_map(s, ',+', 'a')
        """);
  }

  @Test
  void numbersAndEncodings() {
    compare(
        "",
        "s STRING, b BIGINT, f DOUBLE",
        () ->
            row(
                text(20, "0|1|1|9|f|F|A|z|/|=|_"),
                random.nextLong() >> random.nextInt(64),
                random.nextInt(200_000) / 1000.0 * Math.pow(-10, random.nextInt(18) - 3)),
        """
        conv(s, 16, 10); conv(s, 2, 16); conv(concat('-', s), 10, 2); conv(b, 10, 16); unhex(s); unbase64(s)
        format_number(f, 2); format_number(f, 0); format_number(b, 3)
        hash(s, b, f); hash(float(f), int(b % 100000), b > 0); hash(CAST(s AS VARCHAR(9)), CAST(s AS CHAR(9)))
        murmur_hash(s, b, f); murmur_hash(float(f), int(b % 100000)); murmur_hash(concat(s, '中'))
        """);
  }

  @Test
  void percentiles() {
    String values =
        Stream.generate(() -> row(number(20), number(30) / 4.0))
            .limit(ROWS)
            .collect(Collectors.joining(", "));
    assertThat(
            new TestProject(folder)
                .sql(
                    """
            CREATE TEMPORARY FUNCTION theirs AS '%s';
            CREATE TABLE t (k INT, x DOUBLE);
            INSERT INTO t VALUES %s, (99, NULL);
            SELECT min(percentile_approx <=> theirs AND a = b) FROM (
              SELECT percentile_approx(x, 0.5) AS percentile_approx, theirs(x, 0.5) AS theirs,
                nvl(to_json(percentile_approx(x, array(0.1, 0.3, 0.99))), '') a, nvl(to_json(theirs(x, array(0.1, 0.3, 0.99))), '') b
              FROM t GROUP BY k) g
            """
                        .formatted(
                            HiveFunctions.load()
                                .builtIn("percentile_approx")
                                .orElseThrow()
                                .className(),
                            values)))
        .containsExactly("true");
  }

  @Test
  void regularExpressions() {
    StringBuilder calls =
        new StringBuilder(
            "`rlike`(s, '$1'); `rlike`(s, 'a^'); `rlike`(s, '(?:$)a'); `rlike`(s, '^a$'); `rlike`(s, 'ab|中-| 1')\n");
    for (int i = 0; i < 40 * SCALE; i++) {
      String pattern = Quoting.string(validPattern());
      calls.append(
          "`rlike`(s, %1$s); regexp_replace(s, %1$s, '<$0>'); split(s, %1$s); regexp_extract(s, %1$s, 0)\n"
              .formatted(pattern));
      if (Pattern.compile("\\((?!\\?)").matcher(pattern).find()) {
        calls.append(
            "regexp_extract(s, %1$s, 1); regexp_replace(s, %1$s, '$1')\n".formatted(pattern));
      }
    }
    compare(
        "",
        "s STRING",
        () -> row(text(7, "a|a|b|K|1|-| |.|\n|\r|\013|é|中|\u212a")),
        calls.toString());
  }

  @Test
  void patternsWithOneCharacterClassBetweenLiterals() {
    String texts = "||||a|aa|a=|1|é|😀|\\.|\\(|-";
    StringBuilder calls = new StringBuilder();
    for (int i = 0; i < 60 * SCALE; i++) {
      String run =
          pick(
                  "\\d|\\w|\\s|\\D|\\W|\\S|[a-c]|[^a]|[^0-9=]|[\\t\\n.]|[^\\s&]|[a&1-]|[\\W1]|[^\\D]|[\\]\\\\^]")
              + pick("|+|+|*");
      String pattern = Quoting.string(pick(texts) + "(" + run + ")" + pick(texts));
      calls.append(
          "regexp_extract(s, %1$s, 0); regexp_extract(s, %1$s, 1); regexp_replace(s, %1$s, '%2$s')\n"
              .formatted(pattern, pick("||_|<中>")));
    }
    compare(
        "",
        "s STRING",
        () -> row(text(24, "a|a|a|b|=|1|1|-| |.|(|&|]|\n|\u0085|é|中|😀")),
        calls.toString());
  }

  @Test
  void json() {
    List<String> calls = new ArrayList<>();
    for (String path :
        "$ $.a $.b $.a.b $.a.a $.a[0] $.a[1].b $.a[0][1] $[0] $[1].a $.[0].a.b $.a[*] $.a[*].b"
            .split(" ")) {
      // Each path gets its own value. Otherwise one path's fallback to Jackson could hide another's
      // wrong answer.
      calls.add("get_json_object(concat(s, '" + " ".repeat(calls.size()) + "'), '" + path + "')");
    }
    compare("", "s STRING", () -> row(damaged(jsonValue(3, true))), String.join("\n", calls));
  }

  @Test
  void urls() {
    compare(
        "",
        "s STRING",
        () ->
            row(
                pick("http://h|https://a.b|HTTP://|ftp://|x://|")
                    + text(8, "a|k=|k=|/|/|?|?|#|&|:|8|@|.| |中")),
        Stream.of(
                "PROTOCOL",
                "HOST",
                "AUTHORITY",
                "USERINFO",
                "PATH",
                "FILE",
                "QUERY",
                "REF",
                "QUERY', 'k")
            .map(part -> "parse_url(s, '" + part + "')")
            .collect(Collectors.joining("\n")));
  }

  @Test
  void calendar() {
    compare(
        "",
        "t TIMESTAMP, u TIMESTAMP, n INT",
        () -> row(TIME.format(time()), TIME.format(time()), number(30)),
        """
        year(t); quarter(t); weekofyear(t); dayofweek(t); hour(t); second(string(t)); to_date(t)
        date_add(t, n); datediff(t, u); last_day(t); next_day(t, 'we'); trunc(t, 'Q')
        add_months(t, n); add_months(t, n, 'yyyy/MM/dd HH'); months_between(t, u); floor_week(t)
        from_utc_timestamp(t, 'Europe/Berlin'); to_utc_timestamp(t, 'Europe/Berlin')
        from_utc_timestamp(t, 'PRC'); to_utc_timestamp(t, 'America/Sao_Paulo'); hash(date(t)); murmur_hash(date(t))
        """);
  }

  @ParameterizedTest
  @CsvSource({"DATETIME, UTC", "DATETIME, America/New_York", "SIMPLE, Europe/Berlin"})
  void datePatterns(String formatter, String zone) {
    String pattern = "'dd/MMM/yyyy:HH:mm:ss Z'";
    compare(
        "SET hive.datetime.formatter=%s; SET hive.local.time.zone=%s;".formatted(formatter, zone),
        "t TIMESTAMP, e BIGINT, s STRING, l STRING",
        () -> {
          LocalDateTime time = time();
          String logged =
              DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss", Locale.US).format(time);
          return row(
              TIME.format(time),
              time.toEpochSecond(ZoneOffset.UTC),
              damaged(TIME.format(time)),
              logged + pick(" +0000| +0530| -0800"));
        },
        """
        from_unixtime(e); from_unixtime(e, 'yyyy-MM-dd'); from_unixtime(e, 'yy M d D EEE MMMM h a u')
        date_format(t, 'yyyyMMdd HH:mm:ss.SSS'); date_format(t, 'w Z'); to_unix_timestamp(t); to_unix_timestamp(s)
        to_unix_timestamp(s, 'yyyy-MM-dd HH:mm:ss'); to_unix_timestamp(substr(s, 1, 10), 'yyyy-M-d')
        to_unix_timestamp(replace(substr(s, 1, 10), '-', ''), 'yyyyMMdd')
        to_unix_timestamp(substr(s, 1, 13), 'yyyy-MM-dd HH'); to_unix_timestamp(substr(l, 1, 11), 'd/MMM/yyyy')
        to_unix_timestamp(replace(concat(s, '.250'), ' ', '日'), 'yyyy-MM-dd日H:m:s.SSS')
        to_date(from_unixtime(e)); datediff(from_unixtime(e, 'yyyy-MM-dd'), date_format(t, 'yyyy-MM-dd'))
        """
            + (zone.equals("America/New_York") ? "" : "to_unix_timestamp(l, " + pattern + ")"));
  }

  /**
   * Runs each call's outermost function natively and as Hive's class, and fails on rows where they
   * differ.
   */
  private void compare(String settings, String columns, Supplier<String> row, String calls) {
    StringBuilder script = new StringBuilder(settings);
    script.append("CREATE TABLE t (" + columns + ") STORED AS PARQUET; INSERT INTO t VALUES ");
    script.append(Stream.generate(row).limit(ROWS).collect(Collectors.joining(", "))).append(";\n");
    for (String call : calls.strip().split("\n|; ")) {
      String name = call.substring(0, call.indexOf('(')).replace("`", "");
      String hive = "hive_" + name + call.substring(call.indexOf('('));
      script.append(
          "CREATE TEMPORARY FUNCTION hive_%s AS '%s';\n"
              .formatted(name, HiveFunctions.load().builtIn(name).orElseThrow().className()));
      script.append(
          "SELECT %s, t.* FROM (SELECT t.*, to_json(array(%s)) ours, to_json(array(%s)) theirs FROM t) t WHERE ours <> theirs LIMIT 2;\n"
              .formatted(Quoting.string(call), call, hive));
    }
    script.append("SELECT count(*) FROM t");
    assertThat(new TestProject(folder).sql(script.toString()))
        .containsExactly(Integer.toString(ROWS));
  }

  private String row(Object... values) {
    return Stream.of(values)
        .map(value -> random.nextInt(30) == 0 ? "NULL" : Quoting.string(value.toString()))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private int number(int largest) {
    return random.nextInt(-largest, largest + 1);
  }

  private String pick(String choices) {
    String[] each = choices.split("\\|", -1);
    return each[random.nextInt(each.length)];
  }

  private String text(int longest, String pieces) {
    return Stream.generate(() -> pick(pieces))
        .limit(random.nextInt(longest + 1))
        .collect(Collectors.joining());
  }

  /** Now and then with a character dropped or changed. */
  private String damaged(String text) {
    int at = random.nextInt(text.length());
    return random.nextInt(4) > 0
        ? text
        : text.substring(0, at) + pick("| |,|3|9") + text.substring(at + 1);
  }

  /** Often at the end of a month, or on a night when clocks change. */
  private LocalDateTime time() {
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(
            random.nextLong(-2_500_000_000L, 4_500_000_000L), 0, ZoneOffset.UTC);
    return switch (random.nextInt(3)) {
      case 0 -> time.withDayOfMonth(1).minusDays(random.nextInt(3));
      case 1 ->
          LocalDateTime.parse(
                  pick("2021-03-14|2021-03-28|2021-10-31|2021-11-07|2018-02-17") + "T22:00")
              .plusMinutes(random.nextInt(-1400, 200));
      default -> time;
    };
  }

  private String validPattern() {
    while (true) {
      String pattern = pick("||||(?i)|(?s)") + pattern(2);
      try {
        return Pattern.compile(pattern).pattern();
      } catch (PatternSyntaxException tryAnother) {
        // Such as a quantifier after a flag.
      }
    }
  }

  private String pattern(int depth) {
    StringBuilder pattern = new StringBuilder();
    for (int i = random.nextInt(1, 4); i > 0; i--) {
      if (random.nextInt(8) == 0) {
        pattern.append(pick("^|$|\\b"));
        continue;
      }
      pattern.append(
          depth > 0 && random.nextInt(4) == 0
              ? pick("(|(|(?:") + pattern(depth - 1) + ")"
              : pick(
                  "a|b|k|.|\\.|\\d|\\w|\\W|\\s|\\S|[a-c]|[^a]|[\\s-]|[^\\w.]|\\p{Punct}|\\u4e2d|é|-"));
      pattern.append(pick("|||||*|+|?|*?|+?|{2}|{1,2}"));
    }
    return depth > 0 && random.nextInt(6) == 0
        ? pattern + "|" + pattern(depth - 1)
        : pattern.toString();
  }

  private String jsonValue(int depth, boolean root) {
    int kind = depth == 0 ? 2 : random.nextInt(root ? 2 : 4);
    if (kind >= 2) {
      return pick(
          "1|-0|1.50|0.0001|1e2|12345678.5|123456789012345678901|true|null|NaN|\"x\"|\"\"|\"}\"|\"\\u00e9\\n\"|\"a\"|7|8");
    }
    // A name repeats only at the root: inside a result, DuckDB keeps both members and Hive the
    // last.
    List<String> names = List.of(pick(root ? "a,b,c|b,a,a|c,a,b" : "a,b,c|c,b,a").split(","));
    return names.stream()
        .limit(random.nextInt(4))
        .map(
            name ->
                (kind == 0 ? "\"" + name + "\":" + pick("| ") : "") + jsonValue(depth - 1, false))
        .collect(Collectors.joining(pick(",|, "), kind == 0 ? "{" : "[", kind == 0 ? "}" : "]"));
  }
}
