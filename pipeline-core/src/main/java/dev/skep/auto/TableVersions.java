package dev.skep.auto;

import dev.skep.engine.Transaction;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import java.util.function.Supplier;

/** Asks for versions in a catalog that also has tables which only a cluster can read. */
public final class TableVersions {
  /** The version of each partition of such a table. Its changes go unseen. */
  static final String UNREADABLE = "unreadable";

  private TableVersions() {}

  /** As {@link Transaction#version}. */
  public static String of(Transaction transaction, TableName table, PartitionSpec partition) {
    return unlessUnreadable(() -> transaction.version(table, partition), UNREADABLE);
  }

  public static <T> T unlessUnreadable(Supplier<T> question, T otherwise) {
    try {
      return question.get();
    } catch (HiveQlException e) {
      if (e.code() != HiveQlException.Code.UNSUPPORTED) {
        throw e;
      }
      return otherwise;
    }
  }
}
