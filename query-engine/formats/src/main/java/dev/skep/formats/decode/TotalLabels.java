package dev.skep.formats.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.formats.bytes.Digits;
import dev.skep.formats.value.Names;
import dev.skep.formats.value.Padding;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The words that introduce a total, in the commoner languages. */
final class TotalLabels {
  /** These may also be a name, or a category of a statistic. */
  private static final List<String> PLAIN =
      List.of("total", "sum", "summa", "suma", "totale", "gesamt", "insgesamt");

  private static final List<String> SURE =
      List.of(
          "totals",
          "subtotal",
          "subtotals",
          "grandtotal",
          "summe",
          "gesamtsumme",
          "zwischensumme",
          "gesamtergebnis",
          "totaal",
          "subtotaal",
          "eindtotaal",
          "totales",
          "totalt",
          "totaux",
          "soustotal",
          "totalgénéral",
          "totalgeneral",
          "totalgeral",
          "razem",
          "celkem",
          "toplam",
          "yhteensä",
          "összesen",
          "итого",
          "всего",
          "合计",
          "总计",
          "小计",
          "共计",
          "合計",
          "總計",
          "総計",
          "小計",
          "합계",
          "소계");

  private static final Pattern WITHIN =
      Pattern.compile(
          "(?iu)(?<!\\p{L})("
              + String.join("|", PLAIN)
              + "|"
              + String.join("|", SURE)
              + ")(?![a-z])|[合总總総小共][计計]");
  private static final Pattern EVERYTHING =
      Pattern.compile(
          "(?iu)(all|alle|overall|everything|combined|tous|toutes|tod[oa]s|tutti|все)(?!\\p{L}).*|.*(全部|汇总|全国).*");

  private static final int EDGE_BYTES = 3;
  private static final int HASH_BITS = 16;
  private static final BitSet STARTS = new BitSet();
  private static final BitSet ENDS = new BitSet();

  static {
    for (String word : Stream.concat(PLAIN.stream(), SURE.stream()).toList()) {
      String capital = word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1);
      for (String spelled : List.of(word, capital, word.toUpperCase(Locale.ROOT))) {
        STARTS.set(hash(spelled.getBytes(UTF_8), 0));
      }
    }
    for (String end : List.of("tal", "计", "計")) {
      ENDS.set(hash(end.getBytes(UTF_8), 0));
    }
  }

  private TotalLabels() {}

  /** A check of a few bytes, which nearly every cell fails. */
  static boolean mayBe(byte[] bytes, int from, int to) {
    int start = Padding.skip(bytes, from, to);
    return to - start >= EDGE_BYTES
        && !Digits.isDigit(bytes[start])
        && (STARTS.get(hash(bytes, start)) || ENDS.get(hash(bytes, to - EDGE_BYTES)));
  }

  /** Of three bytes, ignoring the case of ASCII letters. */
  private static int hash(byte[] bytes, int at) {
    int word = (bytes[at] & 0xFF) << 16 | (bytes[at + 1] & 0xFF) << 8 | (bytes[at + 2] & 0xFF);
    return ((word | 0x202020) * 0x9E3779B1) >>> (Integer.SIZE - HASH_BITS);
  }

  /** Whether the cell is such a word and no more. */
  static boolean isExact(String cell) {
    byte[] bytes = cell.getBytes(UTF_8);
    return mayBe(bytes, 0, bytes.length) && (PLAIN.contains(Names.key(cell)) || isSure(cell));
  }

  static boolean isSure(String cell) {
    return SURE.contains(Names.key(cell));
  }

  /** As in "North total" and "Total (3 shops)", but also in "Total Energies". */
  static boolean isWithin(String cell) {
    return WITHIN.matcher(cell).find() || isExact(cell);
  }

  /** As in "All regions". */
  static boolean meansEverything(String cell) {
    return EVERYTHING.matcher(cell.strip()).matches();
  }
}
