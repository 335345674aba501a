package dev.skep.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DigitsTest {
  @Test
  void aNumberIsWrittenAsBigDecimalPrintsIt() {
    Random random = new Random(1);
    LongStream powers =
        LongStream.rangeClosed(0, 18).map(exponent -> Digits.powerOfTen((int) exponent));
    LongStream edges =
        powers.flatMap(n -> LongStream.of(n, n - 1, -n, 1 - n, Long.MIN_VALUE, Long.MAX_VALUE));
    LongStream anySize = random.longs(3000).map(n -> n >> random.nextInt(Long.SIZE));
    for (long number : LongStream.concat(edges, anySize).toArray()) {
      for (int scale = 0; scale <= Digits.LONG_DIGITS; scale++) {
        byte[] text = new byte[Digits.WRITTEN_BYTES];
        int end = Digits.write(number, scale, text, 0);
        assertThat(new String(text, 0, end, StandardCharsets.UTF_8))
            .isEqualTo(BigDecimal.valueOf(number, scale).toPlainString());
      }
    }
  }
}
