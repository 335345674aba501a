package dev.skep.formats.decode;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.formats.FormatException;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

abstract class DecodingScenario {
  @TempDir Path folder;
  Decoding decoding;

  @BeforeEach
  void createDecoding() {
    decoding = new Decoding(folder);
  }

  static void assertRefused(ThrowingCallable work, String... parts) {
    assertThatThrownBy(work).isInstanceOf(FormatException.class).hasMessageContainingAll(parts);
  }
}
