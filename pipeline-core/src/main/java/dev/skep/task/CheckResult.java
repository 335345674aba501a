package dev.skep.task;

/**
 * How one check came out.
 *
 * @param check as the user would name it: {@code not_null(invoice_no)}
 * @param detail what was found
 */
public record CheckResult(String check, Outcome outcome, String detail) {
  public enum Outcome {
    PASSED,
    WARNED,
    FAILED
  }
}
