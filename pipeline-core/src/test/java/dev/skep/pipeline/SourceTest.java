package dev.skep.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SourceTest {
  private static final String TEXT =
      """
      a: {from: "sftp://${user}:p@$$w0rd@host/a.csv"}
      b: https://host:8443/a.csv?day=${dt}&access_token=first
      c:
        - https://host/a?key=second
        - https://host/a?key=third
      d: ftp://me:${env:PASSWORD}@host/a?token=${file:t}
      """;

  private final Source kept = new Source("p", "p.yaml", TEXT).withoutPasswords();

  @Test
  void onlyTypedPasswordsAreLeftOut() {
    assertThat(kept.text())
        .isEqualTo(TEXT.replace("p@$$w0rd", "***").replaceAll("first|second|third", "***"));
  }

  @Test
  void theyComeBackFromAFileThatHasBeenEditedElsewhere() {
    assertThat(
            kept.withPasswordsOf("# new\r\n" + TEXT.indent(2).replace("d: ftp", "e: ftp")).text())
        .isEqualTo(TEXT);
  }
}
