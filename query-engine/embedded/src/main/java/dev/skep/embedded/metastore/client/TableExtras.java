package dev.skep.embedded.metastore.client;

import dev.skep.embedded.acid.ValidWriteIds;
import dev.skep.hiveql.TableName;
import io.trino.hive.thrift.metastore.CheckConstraintsRequest;
import io.trino.hive.thrift.metastore.DefaultConstraintsRequest;
import io.trino.hive.thrift.metastore.GetOpenTxnsResponse;
import io.trino.hive.thrift.metastore.GetValidWriteIdsRequest;
import io.trino.hive.thrift.metastore.NotNullConstraintsRequest;
import io.trino.hive.thrift.metastore.TableValidWriteIds;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.thrift.TApplicationException;
import org.jspecify.annotations.Nullable;

/** What metastores from release 3 on keep beside a table: constraints and transactions. */
public final class TableExtras {
  /**
   * The constraints that Hive enforces.
   *
   * @param defaults expressions by column
   */
  public record Enforced(List<String> notNull, Map<String, String> defaults, List<String> checks) {
    public static final Enforced NONE = new Enforced(List.of(), Map.of(), List.of());
  }

  private final MetastoreConnections connections;

  TableExtras(MetastoreConnections connections) {
    this.connections = connections;
  }

  public Enforced constraints(MetastoreObject table) {
    if (!table.table().isSetCatName()) {
      // Catalogs and these constraints both came with release 3.
      return Enforced.NONE;
    }
    String catalog = table.table().getCatName();
    String database = table.table().getDbName();
    String name = table.table().getTableName();
    return connections.read(
        "the constraints of " + table.name().table(),
        client -> {
          Enforced found = new Enforced(new ArrayList<>(), new TreeMap<>(), new ArrayList<>());
          client
              .getNotNullConstraints(new NotNullConstraintsRequest(catalog, database, name))
              .getNotNullConstraints()
              .stream()
              .filter(each -> each.isEnableCstr())
              .forEach(each -> found.notNull().add(each.getColumnName()));
          client
              .getDefaultConstraints(new DefaultConstraintsRequest(catalog, database, name))
              .getDefaultConstraints()
              .stream()
              .filter(each -> each.isEnableCstr())
              .forEach(each -> found.defaults().put(each.getColumnName(), each.getDefaultValue()));
          client
              .getCheckConstraints(new CheckConstraintsRequest(catalog, database, name))
              .getCheckConstraints()
              .stream()
              .filter(each -> each.isEnableCstr())
              .forEach(each -> found.checks().add(each.getCheckExpression()));
          return found;
        });
  }

  /** The writes to a transactional table that have committed by now. Empty on release 2. */
  public Optional<ValidWriteIds> validWrites(TableName table) {
    return connections.read(
        "the valid writes of " + table,
        client -> {
          String transactions = validTransactions(client.getOpenTxns());
          try {
            var request = new GetValidWriteIdsRequest(List.of(table.toString()), transactions);
            TableValidWriteIds ids = client.getValidWriteIds(request).getTblValidWriteIds().get(0);
            return Optional.of(
                new ValidWriteIds(
                    ids.getWriteIdHighWaterMark(),
                    Set.copyOf(select(ids.getInvalidWriteIds(), ids.getAbortedBits(), false)),
                    Set.copyOf(select(ids.getInvalidWriteIds(), ids.getAbortedBits(), true))));
          } catch (TApplicationException e) {
            if (e.getType() == TApplicationException.UNKNOWN_METHOD) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  /** The text of Hive's ValidReadTxnList. */
  private static String validTransactions(GetOpenTxnsResponse all) {
    StringJoiner text = new StringJoiner(":");
    text.add(Long.toString(all.getTxnHighWaterMark()));
    text.add(Long.toString(all.isSetMinOpenTxn() ? all.getMinOpenTxn() : Long.MAX_VALUE));
    for (boolean aborted : List.of(false, true)) {
      text.add(
          select(all.getOpenTxns(), all.getAbortedBits(), aborted).stream()
              .map(String::valueOf)
              .collect(Collectors.joining(",")));
    }
    return text.toString();
  }

  private static List<Long> select(List<Long> ids, byte @Nullable [] abortedBits, boolean aborted) {
    BitSet bits = abortedBits == null ? new BitSet() : BitSet.valueOf(abortedBits);
    return IntStream.range(0, ids.size())
        .filter(i -> bits.get(i) == aborted)
        .mapToObj(ids::get)
        .toList();
  }
}
