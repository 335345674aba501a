package dev.skep.cluster.client;

import dev.skep.engine.RowSink;
import dev.skep.hiveql.Column;
import java.util.List;
import java.util.Map;

/**
 * One session on a cluster, used by one thread. Any call may block for long, and fails with {@link
 * ClusterException}.
 */
public interface Connection extends AutoCloseable {
  /** Runs one statement as it is, and gives any rows as Hive's text. */
  void execute(String statement, RowSink rows, Job job);

  List<Column> describe(String query);

  void set(Map<String, String> settings);

  @Override
  void close();
}
