package dev.skep.formats.udf;

/** A function class could not be loaded, refused its arguments, or failed on a row. */
public final class FunctionException extends RuntimeException {
  public FunctionException(String message) {
    super(message);
  }

  public FunctionException(String message, Throwable cause) {
    super(message, cause);
  }
}
