package dev.skep.formats.decode;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class JsonArraysTest extends DecodingScenario {
  @Test
  void theFirstArrayNamesTheColumns() {
    Decoding.Outcome outcome = decoding.json("[['town','pop'],\n['A',1],\n['B',null]]");
    assertThat(outcome.columns()).containsExactly("town string", "pop bigint");
    assertThat(outcome.rows()).containsExactly("A|1", "B|NULL");
    assertThat(decoding.json("['town','pop']\n['A',1]\n['town','pop']\n['B',null]").rows())
        .isEqualTo(outcome.rows());
    decoding.records = "values";
    assertThat(decoding.json("{'values': [['town','pop'],['A',1],['B',null]]}").rows())
        .isEqualTo(outcome.rows());
  }

  @Test
  void aRowOfAnotherShapeIsAReject() {
    decoding.columns("pop int", "town string");
    Decoding.Outcome outcome =
        decoding.json(
            "[['town','pop'],\n['A','1'],\n['B'],\n['C',1,2],\n{'town':'D'},\n['E','x']]");
    assertThat(outcome.rows()).containsExactly("1|A");
    assertThat(outcome.rejects()).map(r -> r.split("\\|")[0]).containsExactly("3", "4", "5", "6");
  }

  @Test
  void aRowIsNeverLostAsTheHeader() {
    assertRefused(() -> decoding.json("[['A',1],['B',2]]"), "header: false");
    assertRefused(() -> decoding.json("[['A','1'],['B','2']]"), "header: false");
    decoding.columns("town string", "pop int").headerLine = OptionalInt.of(0);
    assertThat(decoding.json("[['A',1],['B',2]]").rows()).containsExactly("A|1", "B|2");
  }
}
