package dev.skep.auto;

import dev.skep.engine.Author;
import dev.skep.engine.QueryEngine;
import dev.skep.engine.Session;
import dev.skep.engine.SessionOptions;
import dev.skep.engine.Transaction;
import java.util.function.LongSupplier;

/** Implemented by the {@link QueryEngine} whose catalog a cluster writes too. */
public interface SharedCatalog {
  /**
   * A transaction, and the version that it gives to each partition that it changes.
   *
   * @param session closing it ends the transaction
   */
  record Versioning(Session session, Transaction transaction, String version) {}

  /**
   * This engine, for transactions that fail {@linkplain EngineException#isTooLarge as too large}
   * before a scan takes them past a number of stored bytes. It needs no closing.
   */
  QueryEngine limitedTo(LongSupplier bytes);

  Versioning beginVersioning(SessionOptions options, Author author);

  /** Runs an action while no process of this project commits to the catalog. */
  void betweenCommits(Runnable action);
}
