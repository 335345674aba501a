package dev.skep.benchmarks.star;

import dev.skep.benchmarks.Measurement;
import java.util.ArrayList;
import java.util.List;

/** Another engine, which stays running and reads the files that Skep wrote. */
interface PeerEngine extends AutoCloseable {
  /** Makes the plain names of the tables refer to this layout. */
  void use(StarWarehouse warehouse, StarLayout layout) throws Exception;

  /** Runs a statement, and gives its rows as {@code skep sql} prints them. */
  List<String> run(String sql) throws Exception;

  /**
   * Times the queries once the engine is warm. On a flat layout they run once beforehand, which
   * compiles their code and the format's reader. A daily layout comes later and shares that code,
   * so it only needs a scan of each table, to fill the caches of partitions and files.
   */
  default Measurement query(StarWarehouse warehouse, StarLayout layout) throws Exception {
    use(warehouse, layout);
    if (layout.daily()) {
      for (StarTable table : warehouse.tables()) {
        run("SELECT count(*) FROM " + table.name());
      }
    } else {
      runQueries();
    }
    if (layout == StarLayout.PARQUET) {
      // It comes first, and one pass leaves the engine's own code half compiled.
      runQueries();
    }
    long start = System.nanoTime();
    List<String> rows = runQueries();
    return new Measurement((System.nanoTime() - start) / 1e9, 0, 0, rows);
  }

  private List<String> runQueries() throws Exception {
    List<String> rows = new ArrayList<>();
    for (String query : StarWarehouse.queries()) {
      rows.addAll(run(query));
    }
    return rows;
  }

  @Override
  void close();
}
