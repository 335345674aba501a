package dev.skep.formats.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.formats.decode.Decoding.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;

class WorkbookTest extends DecodingScenario {
  private static byte[] workbook(Consumer<Workbook> content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Workbook workbook = new Workbook(bytes, "Test", "1.0")) {
      content.accept(workbook);
    }
    return bytes.toByteArray();
  }

  private static void row(Worksheet sheet, int row, String... texts) {
    for (int i = 0; i < texts.length; i++) {
      sheet.value(row, i + 1, texts[i]);
    }
  }

  @Test
  void cellsAreReadAsTheSpreadsheetShowsThem() throws IOException {
    byte[] bytes =
        workbook(
            book -> {
              row(book.newWorksheet("Notes"), 0, "Read me");
              Worksheet sheet = book.newWorksheet("Orders");
              row(sheet, 0, "Orders of February");
              row(sheet, 2, "Code", "Price", "Day", "At", "Paid");
              sheet.value(3, 1, 7);
              sheet.style(3, 1).format("000").set();
              sheet.value(3, 2, new BigDecimal("2.5499999999999998"));
              sheet.value(3, 3, LocalDate.of(2021, 2, 21));
              sheet.style(3, 3).format("dd/mm/yyyy").set();
              sheet.value(3, 4, LocalDateTime.of(2021, 2, 21, 8, 26, 1));
              sheet.style(3, 4).format("yyyy-mm-dd hh:mm:ss").set();
              sheet.value(3, 5, true);
              row(sheet, 5, "a_x000D_b", " 3 ", "22 Feb 2021");
            });

    Outcome outcome = decoding.file("in.xlsx", bytes);

    assertThat(outcome.columns())
        .containsExactly("code string", "price double", "day date", "at timestamp", "paid boolean");
    assertThat(outcome.rows())
        .containsExactly(
            "007|2.55|2021-02-21|2021-02-21 08:26:01|true", "a\rb|3.0|2021-02-22|NULL|NULL");
    assertThat(outcome.counts().skipped()).isEqualTo(3);
    assertThat(decoding.columns("price int").file("in.xlsx", bytes).rejects())
        .singleElement()
        .asString()
        .startsWith("4|column price: '2.55'");
  }

  @Test
  void oneOfSeveralLikeSheetsMustBeNamed() throws IOException {
    byte[] bytes =
        workbook(
            book -> {
              for (String name : new String[] {"North", "South"}) {
                Worksheet sheet = book.newWorksheet(name);
                row(sheet, 0, "shop");
                row(sheet, 1, name);
              }
            });
    decoding.columns("shop string");
    assertRefused(() -> decoding.file("in.xlsx", bytes), "'North', 'South'", "sheet");

    decoding.sheets = List.of("south");
    assertThat(decoding.file("in.xlsx", bytes).rows()).containsExactly("South");
    decoding.sheets = List.of("Sooth");
    assertRefused(() -> decoding.file("in.xlsx", bytes), "Did you mean South?");
    assertRefused(() -> decoding.file("in.xlsx", Arrays.copyOf(bytes, 900)), "cut short");
  }
}
