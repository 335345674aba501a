package dev.skep.embedded.write;

import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.catalog.BucketLayout;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.context.ActivityRecorder;
import dev.skep.embedded.expression.CompiledQuery;
import dev.skep.embedded.query.QueryCompiler;
import dev.skep.embedded.resolution.FunctionTable;
import dev.skep.embedded.session.HiveSettings;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.storage.TableStorage;
import dev.skep.embedded.storage.TableWriter;
import dev.skep.embedded.storage.WritePlan;
import dev.skep.embedded.table.Constraints;
import dev.skep.embedded.table.PartitionText;
import dev.skep.embedded.tableformat.DataFile;
import dev.skep.embedded.tableformat.StagedFile;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.analysis.Analyzer;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Writes a query's rows as files: divides them by partition, bucket and reducer, and enforces the
 * session's limits and the table's constraints.
 */
public final class FileWrite {
  /** The services that a statement's writes share. */
  public record Services(
      SessionState session,
      Supplier<Analyzer> analyzer,
      FunctionTable functions,
      Function<QueryPlan, QueryCompiler> compilers,
      ActivityRecorder recorder,
      TableStorage storage) {}

  private final Services services;
  private final SessionState session;
  private final TableDefinition table;
  private final Node node;
  private final TableWriter writer;
  private final QueryPlan query;
  private final List<QueryPlan.Output> outputs;
  private final List<String> partitionValues = new ArrayList<>();
  private final List<String> checks = new ArrayList<>();
  private final List<String> streamKeys = new ArrayList<>();

  /** The query gives the data columns, and then the partition columns that {@code fixed} lacks. */
  FileWrite(
      Services services, TableDefinition table, PartitionSpec fixed, QueryPlan plan, Node node) {
    this.services = services;
    this.session = services.session();
    this.table = table;
    this.node = node;
    this.query = StoredCasts.checked(plan, session);
    this.writer = services.storage().writer(table);
    this.outputs = new ArrayList<>(query.outputs());
    for (int i = table.columns().size(); i < query.outputs().size(); i++) {
      partitionValues.add(PartitionText.sql(column(i), outputs.get(i).value().type()));
    }
    addChecks(fixed);
    if (table.bucketing().isPresent()) {
      streamKeys.add(output(bucketHash(table.bucketing().get())));
    } else {
      query.distributeBy().forEach(key -> streamKeys.add(output(key)));
    }
  }

  /** Whether the rows need no partitioning, bucketing, constraint check or set number of files. */
  boolean isPlainCopy() {
    return partitionValues.isEmpty()
        && checks.isEmpty()
        && streamKeys.isEmpty()
        && !Reducers.areAsked(session);
  }

  Optional<List<StagedFile>> link(TableDefinition source, List<DataFile> files) {
    return writer.link(source, files);
  }

  /** Tests the table's constraints on the rows, and writes nothing. */
  void check() {
    if (!checks.isEmpty()) {
      String rows = services.compilers().apply(query.withOutputs(outputs)).compile().unorderedSql();
      services
          .storage()
          .formats()
          .executor()
          .forEach("SELECT count(*) " + checked(rows), row -> {});
    }
  }

  private String checked(String rows) {
    return "FROM (" + rows + ") AS written WHERE " + String.join(" AND ", checks);
  }

  /** The files of each partition that got rows, by its dynamic values. */
  Map<List<String>, List<StagedFile>> write() {
    CompiledQuery compiled = services.compilers().apply(query.withOutputs(outputs)).compile();
    Reducers reducers = Reducers.of(session, compiled.inputBytes());
    List<String> bucketOrder = WritePlan.bucketOrder(table);
    List<String> order = bucketOrder.isEmpty() ? orderWithinPartition(compiled) : bucketOrder;
    WritePlan.Streams streams = streams(reducers, !order.isEmpty());
    int streamCount = streams instanceof WritePlan.Numbered numbered ? numbered.count() : 1;
    int nodes = Math.max(streamCount, query.totalOrder() ? 1 : reducers.count());
    services.recorder().recordReducers(table.bucketing().map(BucketLayout::count).orElse(nodes));
    String rows = compiled.unorderedSql();
    if (!checks.isEmpty()) {
      rows = checked(rows);
    }
    boolean largeScan =
        compiled.inputBytes() > CompiledQuery.LARGE_BYTES && !query.shufflesBeforeItsResult();
    Optional<String> namedRows = Optional.empty();
    if (outputs.size() == table.columns().size() && order.isEmpty()) {
      namedRows =
          Optional.of(compiled.unorderedSql(i -> DuckDbSql.name(table.columns().get(i).name())));
    }
    boolean repeatable = Repeatability.givesSameRows(query);
    long most = mostPartitions(nodes);
    WritePlan plan =
        new WritePlan(
            rows, namedRows, partitionValues, streams, order, largeScan, repeatable, most);
    Map<List<String>, List<StagedFile>> files =
        writer.write(plan, partitions -> checkPartitions(partitions.size(), nodes));
    checkFiles(files.values().stream().mapToLong(List::size).sum());
    return files;
  }

  /** The query's order without the dynamic partition columns, which are constant in each file. */
  private List<String> orderWithinPartition(CompiledQuery compiled) {
    List<String> terms = new ArrayList<>(compiled.orderBy());
    for (String key : compiled.outputs().subList(table.columns().size(), query.outputs().size())) {
      terms.removeIf(term -> term.startsWith(key + " NULLS") || term.startsWith(key + " DESC"));
    }
    return terms;
  }

  private WritePlan.Streams streams(Reducers reducers, boolean sorted) {
    int count = reducers.count();
    if (table.bucketing().isPresent()) {
      int buckets = table.bucketing().get().count();
      checkFiles(buckets);
      return new WritePlan.Numbered(
          "(" + streamKeys.get(0) + " & 2147483647) % " + buckets, buckets, true);
    } else if (count == 1 || query.totalOrder() || isLimited()) {
      return new WritePlan.Single();
    } else if (!streamKeys.isEmpty()) {
      return new WritePlan.Numbered(
          "hash(" + String.join(", ", streamKeys) + ") % " + count, count, false);
    } else if (!partitionValues.isEmpty()) {
      // As when Hive sorts dynamic partitions, each goes to one reducer.
      return new WritePlan.Single();
    } else if (reducers.asked()) {
      return new WritePlan.Numbered("(row_number() OVER () - 1) % " + count, count, false);
    }
    return sorted ? new WritePlan.Single() : new WritePlan.BySize(reducers.bytesEach());
  }

  /** Whether the query ends in LIMIT, which Hive runs in one reducer. */
  private boolean isLimited() {
    return query.lastOperator() instanceof PlanNode.Limit;
  }

  private long mostPartitions(int nodes) {
    return partitionValues.isEmpty()
        ? 1
        : Math.min(
            session.get(HiveSettings.MAX_DYNAMIC_PARTITIONS),
            (long) session.get(HiveSettings.MAX_DYNAMIC_PARTITIONS_PER_NODE) * nodes);
  }

  private void checkPartitions(int count, int nodes) {
    if (count > mostPartitions(nodes)) {
      throw node.error(
          Code.LIMIT_EXCEEDED,
          "The statement would write more than %s dynamic partitions. If its last columns are the right partition values, raise %s (now %s) and %s (now %s)."
              .formatted(
                  mostPartitions(nodes),
                  HiveSettings.MAX_DYNAMIC_PARTITIONS,
                  session.get(HiveSettings.MAX_DYNAMIC_PARTITIONS),
                  HiveSettings.MAX_DYNAMIC_PARTITIONS_PER_NODE,
                  session.get(HiveSettings.MAX_DYNAMIC_PARTITIONS_PER_NODE)));
    }
    table.bucketing().ifPresent(bucketing -> checkFiles((long) count * bucketing.count()));
  }

  private void checkFiles(long count) {
    long most = session.get(HiveSettings.MAX_CREATED_FILES);
    if (count > most) {
      throw node.error(
          Code.LIMIT_EXCEEDED,
          "The statement would write %s files, and %s allows %s."
              .formatted(count, HiveSettings.MAX_CREATED_FILES, most));
    }
  }

  private void addChecks(PartitionSpec fixed) {
    Map<String, Expression> conditions = Constraints.conditions(table, node.position());
    if (conditions.isEmpty()) {
      return;
    }
    List<Column> columns = table.schema().allColumns();
    List<Expr> values =
        new ArrayList<>(query.outputs().stream().map(QueryPlan.Output::value).toList());
    int next = table.columns().size();
    for (String text : fixed.values().values()) {
      HiveType type = columns.get(next).type();
      values.add(next++, services.functions().cast(Expr.Constant.of(text), type, node.position()));
    }
    for (var condition : conditions.entrySet()) {
      Expr overColumns = services.analyzer().get().expression(condition.getValue(), columns);
      Expr holds =
          overColumns.rewrite(
              part -> part instanceof Expr.ColumnRef column ? values.get(column.id()) : null);
      String failure =
          "A row breaks the constraint " + condition.getKey() + " of " + table.name() + ".";
      checks.add(
          "CASE WHEN NOT %s THEN %s ELSE true END"
              .formatted(output(holds), DuckDbSql.failure(DuckDbSql.string(failure))));
    }
  }

  private Expr bucketHash(BucketLayout bucketing) {
    List<Expr> keys =
        bucketing.columns().stream().map(name -> outputs.get(indexOf(name)).value()).toList();
    String function = BucketLayout.hashFunction(table.properties());
    return services.functions().call(function, keys, node.position());
  }

  private int indexOf(String column) {
    return table.columns().stream().map(TableColumn::name).toList().indexOf(column);
  }

  /** Adds an output to the query, and returns the SQL that refers to it. */
  private String output(Expr value) {
    outputs.add(new QueryPlan.Output("", value));
    return column(outputs.size() - 1);
  }

  private static String column(int index) {
    return "written." + CompiledQuery.column(index);
  }
}
