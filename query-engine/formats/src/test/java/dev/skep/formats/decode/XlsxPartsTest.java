package dev.skep.formats.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

/** Workbooks as other programs write them, from their XML. */
class XlsxPartsTest extends DecodingScenario {
  private final Map<String, String> parts = new LinkedHashMap<>();
  private String settings = "";
  private String afterRows = "";

  private Decoding.Outcome sheet(String rows) throws IOException {
    parts.put(
        "xl/workbook.xml",
        "<workbook xmlns:r='r'>%s<sheets><sheet name='S' r:id='a'/></sheets></workbook>"
            .formatted(settings));
    parts.put(
        "xl/_rels/workbook.xml.rels",
        """
        <Relationships>
          <Relationship Id='a' Type='x/worksheet' Target='/xl/Sheets/../one.xml'/>
          <Relationship Id='b' Type='x/styles' Target='styles.xml'/>
        </Relationships>""");
    parts.putIfAbsent(
        "xl\\One.xml",
        "<x:worksheet xmlns:x='x'><x:sheetData><row><c t='str'><v>a</v></c></row>%s</x:sheetData>%s</x:worksheet>"
            .formatted(rows, afterRows));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    parts.remove("xl\\One.xml");
    return decoding.file("in.xlsx", bytes.toByteArray());
  }

  private Decoding.Outcome column(String... cells) throws IOException {
    return sheet("<row>" + String.join("</row><row>", cells) + "</row>");
  }

  @Test
  void aLongSheetKeepsItsOrderAndFailsWhereItIsDamaged() throws IOException {
    decoding.columns("a int");
    List<String> numbers = IntStream.range(0, 30_000).mapToObj(Integer::toString).toList();
    String[] cells = numbers.stream().map(n -> "<c><v>" + n + "</v></c>").toArray(String[]::new);
    assertThat(column(cells).rows()).isEqualTo(numbers);

    cells[25_000] = "<c t='s'><v>7</v></c>";
    assertRefused(() -> column(cells), "damaged", "lacks the shared string 7");
  }

  @Test
  void aPhoneticGuideIsNoPartOfTheText() throws IOException {
    String guide = "<rPh sb='0' eb='2'><t>トウキョウ</t></rPh><phoneticPr fontId='1'/>";
    parts.put(
        "xl/sharedStrings.xml",
        "<sst><si><t/></si><si><t>東京</t>%s</si><si><r><rPr><b/></rPr><t>東京</t></r><r><t> 都</t></r>%s</si></sst>"
            .formatted(guide, guide));
    assertThat(
            column(
                    "<c t='s'><v>1</v></c>",
                    "<c t='s'><v>2</v></c>",
                    "<c t='inlineStr'><is>" + guide + "<t>京</t></is></c>")
                .rows())
        .containsExactly("東京", "東京 都", "京");
  }

  @Test
  void isoDatesAreReadAsTheyAreShown() throws IOException {
    decoding.zone = ZoneId.of("Asia/Shanghai");
    Decoding.Outcome days =
        column("<c t='d'><v>2021-02-21</v></c>", "<c t='d'><v>2021-02-22T00:00:00.000Z</v></c>");
    assertThat(days.columns()).containsExactly("a date");
    assertThat(days.rows()).containsExactly("2021-02-21", "2021-02-22");
    assertThat(column("<c t='d'><v>2021-02-21T08:26:00.99999999999650</v></c>").rows())
        .containsExactly("2021-02-21 08:26:01");
    assertThat(column("<c t='d'><v>08:26:00</v></c>").rows()).containsExactly("08:26:00");
    decoding.columns("a date");
    assertThat(column("<c t='d'><v>2021-02-30</v></c>").rejects()).hasSize(1);
  }

  @Test
  void onlyTheCellsOwnFormatsCount() throws IOException {
    settings = "<workbookPr date1904='true'/>";
    parts.put(
        "xl/styles.xml",
        """
        <styleSheet>
          <numFmts><numFmt numFmtId='164' formatCode='d.m.yy'/></numFmts>
          <cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>
          <cellXfs><xf><alignment/></xf><xf numFmtId='164'/></cellXfs>
          <dxfs><dxf><numFmt numFmtId='164' formatCode='0.0'/></dxf></dxfs>
        </styleSheet>""");
    decoding.columns("a string");
    assertThat(column("<c><v>42786</v></c>", "<c s='1'><v>42786</v></c>").rows())
        .containsExactly("42786", "2021-02-21");
  }

  @Test
  void aFormulaWithoutAResultIsAReject() throws IOException {
    String[] cells = {
      "<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>",
      "<c><f>1+1</f><v/></c>",
      "<c><f>B1</f><v>0</v></c>"
    };
    Decoding.Outcome outcome = column(cells);
    assertThat(outcome.rows()).containsExactly("0.3", "0.0");
    assertThat(outcome.rejects()).singleElement().asString().startsWith("3|").contains("'=1+1'");

    settings = "<calcPr fullCalcOnLoad='1'/>";
    assertThat(column(cells).rows()).containsExactly("0.3");
  }

  @Test
  void everyMergeOfALongListIsFoundAndNoneInACellsText() throws IOException {
    StringBuilder rows = new StringBuilder();
    StringBuilder merges = new StringBuilder();
    List<String> expected = new ArrayList<>();
    for (int row = 2; row < 2000; row += 2) {
      rows.append("<row><c><v>%d</v></c><c><v>1</v></c></row>".formatted(row));
      rows.append("<row><c/><c><v>1</v></c></row>");
      merges.append("<x:mergeCell ref='$A$%d:A%d'/>".formatted(row, row + 1));
      expected.addAll(Collections.nCopies(2, String.valueOf(row)));
    }
    decoding.columns("a string");
    afterRows = "<x:mergeCells>" + merges + "</x:mergeCells>";
    assertThat(sheet(rows.toString()).rows()).isEqualTo(expected);

    afterRows = "";
    String text = "<c t='str'><v><![CDATA[</sheetData><mergeCell ref='A2:A3'/>]]></v></c>";
    assertThat(column("<c><v>1</v></c>" + text, "<c/><c><v>1</v></c>", "<c><v>2</v></c>").rows())
        .containsExactly("1", "NULL", "2");
  }

  @Test
  void whatIsPastALimitIsRefused() {
    assertRefused(() -> sheet("<row r='2000000000'><c><v>1</v></c></row>"), "more than", "rows");
    assertRefused(() -> column("<c r='ZZZZZZZZ2'><v>1</v></c>"), "no cell 'ZZZZZZZZ2'");
    assertRefused(() -> column("<c t='s'><v>7</v></c>"), "shared string 7");
    assertRefused(() -> column("<c>" + "<x>".repeat(200)), "Depth");
  }

  @Test
  void noEntityReadsAFile() throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "hidden");
    parts.put(
        "xl/sharedStrings.xml",
        "<!DOCTYPE sst [<!ENTITY e SYSTEM '%s'>]><sst><si><t>&e;</t></si></sst>"
            .formatted(secret.toUri()));
    assertRefused(() -> column("<c t='s'><v>0</v></c>"), "entity");
  }
}
