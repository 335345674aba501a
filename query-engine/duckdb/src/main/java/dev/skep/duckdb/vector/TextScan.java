package dev.skep.duckdb.vector;

import dev.skep.hiveql.HiveType;
import dev.skep.work.Helpers;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;

/** Streams a scan as {@link TextRows}, which another thread fetches a few batches ahead. */
public final class TextScan {
  private static final int BATCHES_AHEAD = 4;

  private final Queue<TextRows> fetched = new ConcurrentLinkedQueue<>();
  private final Semaphore room = new Semaphore(BATCHES_AHEAD);

  /** A permit for each batch, and one for the end. */
  private final Semaphore ready = new Semaphore(0);

  private final Semaphore ended = new Semaphore(0);
  private volatile boolean abandoned;

  private TextScan() {}

  /**
   * As {@link InputChunk#forEach}, for a scan that selects {@link TextRows#sql} for each type. The
   * taker runs on the caller's thread.
   */
  public static void forEach(
      Connection connection,
      String scan,
      long expectedRows,
      List<HiveType> types,
      TextRows.Taker taker)
      throws SQLException, IOException {
    TextScan own = new TextScan();
    Future<Optional<SQLException>> fetching =
        Helpers.start(() -> own.fetch(connection, scan, expectedRows, types));
    own.deliver(taker);
    Optional<SQLException> failure = Helpers.await(fetching);
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  private Optional<SQLException> fetch(
      Connection connection, String scan, long expectedRows, List<HiveType> types)
      throws IOException {
    try {
      InputChunk.forEach(connection, scan, expectedRows, TextRows.reading(types, this::offer));
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.of(e);
    } finally {
      ready.release();
      ended.release();
    }
  }

  private void offer(TextRows rows) throws IOException {
    room.acquireUninterruptibly();
    if (abandoned) {
      throw new InterruptedIOException("The rows were abandoned");
    }
    fetched.add(rows);
    ready.release();
  }

  /** Returns, or throws, only once the other thread has closed its connection. */
  private void deliver(TextRows.Taker taker) throws IOException {
    try {
      ready.acquireUninterruptibly();
      for (TextRows rows; (rows = fetched.poll()) != null; ready.acquireUninterruptibly()) {
        room.release();
        taker.take(rows);
      }
    } finally {
      abandoned = true;
      room.release();
      ended.acquireUninterruptibly();
    }
  }
}
