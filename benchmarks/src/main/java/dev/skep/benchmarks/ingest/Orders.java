package dev.skep.benchmarks.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Made-up order lines, the same ones in each format. */
record Orders(long count) implements Iterable<Orders.Line> {
  static final List<String> COLUMNS =
      List.of(
          "invoice_no bigint",
          "stock_code string",
          "description string",
          "quantity int",
          "sold_at timestamp",
          "unit_price decimal(10,2)",
          "customer_id bigint",
          "country string");

  /** As CSV. */
  static final int BYTES_PER_LINE = 96;

  private static final List<String> NAMES = COLUMNS.stream().map(c -> c.split(" ")[0]).toList();
  private static final List<String> WORDS =
      List.of("WHITE", "METAL", "LANTERN", "HEART", "VINTAGE", "MUG", "陶瓷", "礼品盒", "SET OF 6,");
  private static final List<String> COUNTRIES =
      List.of("United Kingdom", "France", "Germany", "Netherlands", "中国", "Australia");
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");

  record Line(
      long invoice,
      String code,
      String description,
      int quantity,
      LocalDateTime time,
      BigDecimal price,
      long customer,
      String country) {
    List<Object> values() {
      return List.of(
          invoice, code, description, quantity, TIME.format(time), price, customer, country);
    }
  }

  @Override
  public Iterator<Line> iterator() {
    SplittableRandom random = new SplittableRandom(1);
    return LongStream.range(0, count).mapToObj(number -> line(number, random)).iterator();
  }

  private static Line line(long number, SplittableRandom random) {
    int product = random.nextInt(5000);
    StringBuilder description = new StringBuilder();
    for (int rest = product, word = 0; word < 4; word++, rest /= WORDS.size()) {
      description.append(word == 0 ? "" : " ").append(WORDS.get(rest % WORDS.size()));
    }
    return new Line(
        5_000_000 + number / 4,
        "P" + (80_000 + product),
        description.toString(),
        1 + random.nextInt(48),
        LocalDateTime.of(2021, 2, 21, 0, 0).plusSeconds(random.nextInt(86_400)),
        BigDecimal.valueOf(25 + product * 7L % 9000, 2),
        10_000_000 + random.nextInt(2_000_000),
        COUNTRIES.get(random.nextInt(COUNTRIES.size())));
  }

  /**
   * @param dirty whether a bad line follows every hundredth good one
   */
  void writeCsv(Path file, Charset charset, boolean dirty) throws IOException {
    try (Writer out = Files.newBufferedWriter(file, charset)) {
      out.write(String.join(",", NAMES) + "\n");
      long number = 0;
      for (Line line : this) {
        StringBuilder text = new StringBuilder();
        for (Object value : line.values()) {
          text.append(value.toString().contains(",") ? "\"" + value + "\"" : value).append(',');
        }
        text.setCharAt(text.length() - 1, '\n');
        out.append(text);
        if (dirty && ++number % 100 == 0) {
          out.append(text.toString().replace("," + line.price() + ",", ",n/a,"));
        }
      }
    }
  }

  void writeJsonLines(Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file, UTF_8)) {
      for (Line line : this) {
        List<Object> values = line.values();
        for (int i = 0; i < values.size(); i++) {
          String quote = values.get(i) instanceof String ? "\"" : "";
          out.write(
              (i == 0 ? "{\"" : ",\"") + NAMES.get(i) + "\":" + quote + values.get(i) + quote);
        }
        out.write("}\n");
      }
    }
  }

  void writeWorkbook(Path file) throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file));
        Workbook workbook = new Workbook(out, "Skep", "1.0")) {
      Worksheet sheet = workbook.newWorksheet("Orders");
      writeRow(sheet, 0, NAMES);
      int row = 1;
      for (Line line : this) {
        writeRow(sheet, row++, line.values());
        if (row % 1000 == 0) {
          sheet.flush();
        }
      }
    }
  }

  private static void writeRow(Worksheet sheet, int row, List<?> values) {
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) instanceof Number number) {
        sheet.value(row, i, number);
      } else {
        sheet.value(row, i, values.get(i).toString());
      }
    }
  }

  /** Creates the table {@code skep_benchmark}, and fails if it exists. */
  void writeTable(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      String columns = String.join(", ", COLUMNS).replace("string", "varchar(80)");
      statement.execute("CREATE TABLE skep_benchmark (" + columns + ")");
      connection.setAutoCommit(false);
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO skep_benchmark VALUES (?,?,?,?,?,?,?,?)")) {
        long number = 0;
        for (Line line : this) {
          List<Object> values = line.values();
          for (int i = 0; i < values.size(); i++) {
            insert.setObject(i + 1, values.get(i));
          }
          insert.addBatch();
          if (++number % 10_000 == 0 || number == count) {
            insert.executeBatch();
          }
        }
      }
      connection.commit();
    }
  }
}
