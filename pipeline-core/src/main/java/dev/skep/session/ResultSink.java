package dev.skep.session;

import dev.skep.engine.ResultPage;
import dev.skep.hiveql.Column;
import java.util.List;

/** Receives results page by page. The statement waits for each call, so memory stays bounded. */
@FunctionalInterface
public interface ResultSink {
  ResultSink DISCARD = page -> {};

  /** Thrown by a sink whose reader has gone. It ends a script even if errors are ignored. */
  final class ReaderGone extends RuntimeException {}

  /** Called before a result's first page, also if it has no rows. */
  default void begin(List<Column> columns) {}

  /** The page is never empty, and is valid only until the call returns. */
  void page(ResultPage page);

  /** Called after a result's last page, unless the statement fails. */
  default void end() {}
}
