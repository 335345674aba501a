package dev.skep.store;

/** The database under catalog and ledger. */
public interface Store extends AutoCloseable {
  @Override
  void close();
}
