package dev.skep.duckdb.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.DecimalType;
import dev.skep.hiveql.HiveType.Primitive;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A decimal of over 18 digits reaches DuckDB as the value that DuckDB's own cast gives. */
class WideDecimalTest {
  private static final int ROWS = 3000;

  @ParameterizedTest
  @CsvSource({"19, 0", "20, 2", "38, 0", "38, 18", "38, 38"})
  void itEqualsTheCastOfItsDigits(int precision, int scale) throws SQLException {
    List<HiveType> types = List.of(new DecimalType(precision, scale), Primitive.STRING);
    Random random = new Random(precision + scale);
    RowBuffer rows = new RowBuffer(types);
    for (int row = 0; row < ROWS; row++) {
      BigInteger units =
          new BigInteger(random.nextInt(128), random).mod(BigInteger.TEN.pow(precision));
      // Some have a digit to round off, and some lack their last zeros.
      BigDecimal value =
          new BigDecimal(random.nextBoolean() ? units : units.negate(), scale + row % 2);
      for (int column = 0; column < types.size(); column++) {
        if (row % 7 == 0) {
          rows.column(column).addNull();
        } else {
          rows.column(column).addText(value.stripTrailingZeros().toPlainString());
        }
      }
    }
    rows.endRows(ROWS, Set.of(1, 7, 2500));

    List<JavaScan.Split> splits = List.of(new JavaScan.Split(0, () -> batches(rows)));
    try (JavaScan scan = JavaScan.open(types, splits, ROWS, () -> true);
        Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      JavaScan.prepare(duckDb);
      try (ResultSet result =
          statement.executeQuery(
              "SELECT count(*) FROM %s WHERE c0 IS NOT DISTINCT FROM CAST(c1 AS %s)"
                  .formatted(scan.sql(), types.get(0)))) {
        result.next();
        assertThat(result.getInt(1)).isEqualTo(ROWS - 3);
      }
    }
  }

  @Test
  void oneThatIsTooLargeIsRefused() {
    ColumnBuffer column = new ColumnBuffer(new DecimalType(20, 19));
    assertThatThrownBy(() -> column.addText("10")).hasMessageContaining("10 is too large");
  }

  private static JavaScan.Batches batches(RowBuffer rows) {
    return new JavaScan.Batches() {
      private int given;

      @Override
      public int next(OutputChunk chunk) {
        int count = rows.copyTo(chunk, given);
        given += count;
        return count;
      }

      @Override
      public void close() {}
    };
  }
}
