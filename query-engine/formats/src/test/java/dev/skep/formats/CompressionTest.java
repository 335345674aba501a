package dev.skep.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.skep.formats.decode.Decoding;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompressionTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
  void everyStreamOfAFileIsRead(Compression kind) throws IOException {
    Random random = new Random(kind.name().hashCode());
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    for (int size : new int[] {10, 0, 70_000, 1, 0, 600}) {
      byte[] member = new byte[size];
      random.nextBytes(member);
      plain.write(member);
      packed.write(compressed(kind, member));
    }

    assertThat(read(kind, packed.toByteArray())).isEqualTo(plain.toByteArray());
  }

  @ParameterizedTest
  @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
  void aLaterStreamThatIsCutAnywhereIsAnError(Compression kind) throws IOException {
    byte[] member = compressed(kind, "id,name\n1,a\n2,b\n".getBytes(UTF_8));
    byte[] two = Arrays.copyOf(member, 2 * member.length);
    System.arraycopy(member, 0, two, member.length, member.length);

    for (int length = member.length + 1; length < two.length; length++) {
      byte[] cut = Arrays.copyOf(two, length);
      assertThatIOException().as("%s of %s", length, two.length).isThrownBy(() -> read(kind, cut));
    }
  }

  @ParameterizedTest
  @EnumSource
  void ingestReadsEveryKind(Compression kind) throws IOException {
    byte[] content = compressed(kind, "id\tname\n1\ta\n".getBytes(UTF_8));
    Path file = Files.write(folder.resolve("a.tsv" + kind.extension()), content);

    assertThat(new Decoding(folder).files(file).rows()).containsExactly("1|a");
  }

  @Test
  void theLz4ProgramsFramesAreRead() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new FramedLZ4CompressorOutputStream(packed)) {
      out.write(7);
    }

    assertThat(read(Compression.LZ4, packed.toByteArray())).containsExactly(7);
  }

  @Test
  void parquetThatIsNamedAfterItsCodecIsNotDecompressed() throws IOException {
    Decoding decoding = new Decoding(folder);
    Path file = Files.move(decoding.parquet("SELECT 1 a"), folder.resolve("a.parquet.snappy"));

    assertThat(decoding.files(file).rows()).containsExactly("1");
  }

  private static byte[] compressed(Compression kind, byte[] plain) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = kind.compress(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }

  private byte[] read(Compression kind, byte[] content) throws IOException {
    try (InputStream in = kind.open(Files.write(folder.resolve("file"), content))) {
      return in.readAllBytes();
    }
  }
}
