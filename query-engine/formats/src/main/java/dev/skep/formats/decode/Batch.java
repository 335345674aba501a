package dev.skep.formats.decode;

import java.io.IOException;

/** Some consecutive records of a source. */
@FunctionalInterface
interface Batch {
  /** Hands over each record, and returns how many there were. */
  long read(RecordSink rows) throws IOException;
}
