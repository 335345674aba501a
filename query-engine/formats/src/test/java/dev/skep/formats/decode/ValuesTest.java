package dev.skep.formats.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.skep.formats.decode.Decoding.Outcome;
import dev.skep.formats.value.TimeFormat;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest extends DecodingScenario {
  /** One column, of a type or inferred, whose cells are given between tildes. */
  private Outcome column(String type, String cells) {
    decoding.delimiter = "\t";
    decoding.quote = '\0';
    return (type.isEmpty() ? decoding : decoding.columns("v " + type))
        .csv("v\n" + cells.replace('~', '\n'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          bigint         | 17850.0                          | 17850
          bigint         | -9223372036854775808             | -9223372036854775808
          bigint         | 1,234                            | 1234
          bigint         | 12,34,567                        | 1234567
          int            | +007                             | 7
          int            | 1.5e3                            | 1500
          int            | １２                              | 12
          tinyint        | -128                             | -128
          decimal(10,2)  | (1,234.50)                       | -1234.50
          decimal(10,2)  | 2.5-                             | -2.50
          decimal(10,2)  | −.5                              | -0.50
          decimal(10,2)  | 1 234,5                          | 1234.50
          decimal(10,2)  | 1'234.500                        | 1234.50
          decimal(18,0)  | 999999999999999999               | 999999999999999999
          decimal(18,18) | 0.999999999999999999             | .999999999999999999
          decimal(38,10) | 1234567890123456789012345678.5   | 1234567890123456789012345678.5000000000
          decimal(38,10) | -2.5                             | -2.5000000000
          double         | 0.30000000000000004              | 0.30000000000000004
          double         | 1e23                             | 1e+23
          double         | -Infinity                        | -inf
          float          | 0.1                              | 0.1
          boolean        | YES                              | true
          boolean        | False                            | false
          char(2)        | `北京 `                           | 北京
          binary         | ab                               | ab
          date           | 2020-02-29 00:00:00              | 2020-02-29
          date           | 0001-01-01                       | 0001-01-01
          date           | 2021/2/3                         | 2021-02-03
          date           | 20210203                         | 2021-02-03
          date           | 2021年2月3日                      | 2021-02-03
          date           | 03.02.2021                       | 2021-02-03
          date           | 21/02/2021                       | 2021-02-21
          date           | 2/21/2021                        | 2021-02-21
          date           | 3-Feb-2021                       | 2021-02-03
          date           | February 3rd, 2021               | 2021-02-03
          timestamp      | 2021-02-03                       | 2021-02-03 00:00:00
          timestamp      | 2021-02-03T04:05:06.123456000    | 2021-02-03 04:05:06.123456
          timestamp      | 2/21/2021 12:05 AM               | 2021-02-21 00:05:00
          timestamp      | 2021-07-01T23:30:00Z             | 2021-07-02 00:30:00
          timestamp      | 2021-01-01T05:30:00.5+05:30      | 2021-01-01 00:00:00.5
          timestamp      | Thu, 1 Jul 2021 12:00:00 -0400   | 2021-07-01 17:00:00
          array<int>     | [1, null, "3"]                   | [1, NULL, 3]
          """)
  void aValueIsReadAsItWasMeant(String type, String cell, String value) {
    decoding.zone = ZoneId.of("Europe/London");

    assertThat(column(type, cell).rows()).containsExactly(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bigint        | 17850.5                        | more decimal places
          bigint        | 9223372036854775808            | out of range
          int           | 0x1F                           | not a valid int
          int           | 1_000                          | not a valid int
          int           | 1,23,4                         | not a valid int
          int           | -                              | not a valid int
          tinyint       | 128                            | out of range
          decimal(10,2) | 0.001                          | more decimal places
          decimal(4,2)  | 100                            | out of range
          decimal(10,2) | NaN                            | not a valid
          decimal(10,2) | 12%                            | not a valid
          double        | 9007199254740993               | more digits
          double        | 1e400                          | out of range
          double        | 1.5d                           | not a valid double
          float         | 16777217                       | more digits
          boolean       | 2                              | not a valid boolean
          varchar(2)    | abc                            | longer than
          date          | 2021-02-29                     | not a valid date
          date          | 2021-02-03 10:00:00            | time of day
          date          | 44230                          | excel_serial
          date          | 03/04/21                       | date_format
          timestamp     | 2021-02-03 24:00:00            | not a valid timestamp
          timestamp     | 2021-02-03 04:05:06.1234567    | microseconds
          timestamp     | 1613865600                     | epoch_seconds
          array<int>    | [1.5]                          | v[]: '1.5'
          """)
  void aValueThatWouldBeAlteredIsRejected(String type, String cell, String reason) {
    assertThat(column(type, cell).rejects()).singleElement().asString().contains(reason, cell);
  }

  @Test
  void theFilesOtherValuesSettleAnAmbiguousOne() {
    assertThat(column("date", "03/04/2021~13/04/2021").rows())
        .containsExactly("2021-04-03", "2021-04-13");
    assertThat(column("date", "03/04/2021~04/13/2021").rows())
        .containsExactly("2021-03-04", "2021-04-13");
    assertThat(column("double", "1,234~2.5").rows()).containsExactly("1234.0", "2.5");
    assertThat(column("double", "1,234~2,5").rows()).containsExactly("1.234", "2.5");
    assertThat(decoding.columns("a int", "b double").csv("a\tb\n1.234\t2,5").rows())
        .containsExactly("1234|2.5");
  }

  @Test
  void whatNothingSettlesIsAnErrorThatNamesTheKey() {
    assertRefused(
        () -> column("date", "01/01/2021~03/04/2021"), "line 3", "'03/04/2021'", "date_format");
    assertRefused(() -> column("date", "03/04/2021~13/04/2021~04/13/2021"), "date_format");
    assertRefused(() -> column("double", "1,234"), "'1,234'", "decimal_separator");
    assertRefused(() -> column("double", "1.234~5.678~2,5"), "'1.234'", "decimal_separator");
    decoding.delimiter = ";";
    assertRefused(() -> decoding.csv("v;w\n1.234;x"), "decimal_separator");

    decoding.decimalComma = true;
    assertThat(column("double", "1,234~1.234").rows()).containsExactly("1.234", "1234.0");
  }

  @Test
  void aStrayDecimalCommaAmongPointsIsRejected() {
    assertThat(column("double", "1.5~2,5~3.5").rejects())
        .singleElement()
        .asString()
        .startsWith("3|");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          MM/dd/yyyy        | 3/4/2021          | 2021-03-04 00:00:00
          MM/dd/yyyy        | 03/04/2021 10:30  | 2021-03-04 10:30:00
          DD/MM/YYYY        | 03/04/2021        | 2021-04-03 00:00:00
          dd-MMM-yy         | 03-APR-99         | 1999-04-03 00:00:00
          yyyy-dd-MM        | 2021-03-04        | 2021-04-03 00:00:00
          yyyyMMddHHmm      | 202103041030      | 2021-03-04 10:30:00
          epoch_millis      | 1613865600500     | 2021-02-21 00:00:00.5
          excel_serial      | 44248.75          | 2021-02-21 18:00:00
          """)
  void aDeclaredFormatSettlesIt(String format, String cell, String value) {
    decoding.dateFormat = format;

    assertThat(column("timestamp", cell).rows()).containsExactly(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"yyyy-mm-dd", "%Y-%m-%d", "yyyy-MM-dd hh:mm", "dd/MM"})
  void aFormatThatWouldLoseAPartIsRefused(String format) {
    assertThatIllegalArgumentException().isThrownBy(() -> TimeFormat.of(format));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1~-20~ 3                          | bigint
          1~007                             | string
          +4420712345                       | string
          12E345                            | string
          192.168.100.200                   | string
          12345678901234567890              | string
          1~2.5~NaN                         | double
          1,234.5~2                         | double
          0.1234567890123456789             | decimal(38,19)
          true~FALSE                        | boolean
          2021-02-21~21 Feb 2021            | date
          2021-02-21~2021-02-21T10:00:00Z   | timestamp
          2021-02-21 10:00:00.123456789     | string
          2021-02-21~2021-02-30             | string
          1~true                            | string
          """)
  void anInferredTypeHoldsEveryValue(String cells, String type) {
    Outcome outcome = column("", cells);

    assertThat(outcome.columns()).containsExactly("v " + type);
    assertThat(outcome.rejects()).isEmpty();
  }

  @Test
  void inferenceReadsToTheEnd() {
    assertThat(column("", "12345678~".repeat(300_000) + "x").columns()).containsExactly("v string");
  }
}
