package dev.skep.hiveql.analysis;

import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.Spelling;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import dev.skep.hiveql.analysis.NameScope.Field;
import dev.skep.hiveql.lookup.FunctionLookup;
import dev.skep.hiveql.lookup.TableLookup;
import dev.skep.hiveql.plan.Expr;
import dev.skep.hiveql.plan.Expr.ColumnRef;
import dev.skep.hiveql.plan.Expr.Constant;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Node;
import dev.skep.hiveql.tree.QualifiedName;
import dev.skep.hiveql.tree.Query;
import dev.skep.hiveql.tree.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Plans a name in FROM: a WITH query, a view or a table, and its TABLESAMPLE. */
final class TableAnalyzer {
  /** How deep WITH queries and views may read one another. */
  private static final int MAX_DEPTH = 200;

  private final Environment environment;
  private final Analysis analysis;

  TableAnalyzer(Environment environment) {
    this.environment = environment;
    this.analysis = environment.analysis();
  }

  AnalyzedRows table(Relation.Table node, String alias) {
    QualifiedName name = node.name();
    Environment.WithQuery with =
        name.database() == null ? environment.withQueries().get(name.name()) : null;
    if (with != null) {
      return reference(node, with, name.name(), with::analyze).named(alias, List.of());
    }
    TableName fullName = name.resolve(environment.namespace().database());
    TableLookup.Source source =
        analysis.tables().find(fullName).orElseThrow(() -> notFound(fullName, name));
    if (source instanceof TableLookup.View view) {
      return reference(node, fullName, fullName.toString(), () -> expand(view, node))
          .named(alias, List.of());
    }
    TableLookup.Table table = (TableLookup.Table) source;
    AnalyzedRows rows = scan(table.schema(), alias, node);
    Relation.Sample sample = node.sample();
    return sample == null ? rows : new AnalyzedRows(sample(rows, table, sample), rows.fields());
  }

  private HiveQlException notFound(TableName name, QualifiedName node) {
    Optional<List<String>> tables = analysis.tables().namesIn(name.database());
    if (tables.isEmpty()) {
      return node.error(
          Code.TABLE_NOT_FOUND,
          "There is no table %s, and no database %s.".formatted(name, name.database()));
    }
    List<String> known = new ArrayList<>(tables.get());
    known.addAll(environment.withQueries().keySet());
    return node.error(
        Code.TABLE_NOT_FOUND,
        "There is no table " + name + "." + Spelling.didYouMean(name.table(), known));
  }

  private AnalyzedRows scan(TableSchema table, String alias, Relation.Table node) {
    Map<ColumnRef, String> columns = new LinkedHashMap<>();
    Map<String, ColumnRef> byName = new HashMap<>();
    List<Column> all = table.allColumns();
    List<Column> virtual =
        new ArrayList<>(List.of(new Column(PlanNode.Scan.FILE_NAME, Primitive.STRING)));
    if (analysis.numbersRowsOf(node)) {
      virtual.add(new Column(PlanNode.Scan.FILE_NUMBER, Primitive.INT));
      virtual.add(new Column(PlanNode.Scan.ROW_NUMBER, Primitive.BIGINT));
    }
    all.addAll(virtual);
    for (Column column : all) {
      ColumnRef id = analysis.newColumn(column.type());
      columns.put(id, column.name());
      byName.put(column.name(), id);
    }
    List<Field> fields = new ArrayList<>();
    for (Column column : environment.namespace().visibleColumns(table)) {
      fields.add(Field.of(alias, column.name(), Objects.requireNonNull(byName.get(column.name()))));
    }
    for (Column column : virtual) {
      Expr value = Objects.requireNonNull(byName.get(column.name()));
      fields.add(new Field(alias, column.name(), value, NameScope.Visibility.NOT_IN_STAR));
    }
    return new AnalyzedRows(analysis.scan(table, columns, node.position()), fields);
  }

  private AnalyzedRows reference(
      Relation.Table node, Object key, String name, Supplier<AnalyzedRows> body) {
    if (node.sample() != null) {
      throw node.invalid("TABLESAMPLE needs a stored table, which " + name + " is not.");
    } else if (analysis.depth() >= MAX_DEPTH) {
      throw node.error(
          Code.LIMIT_EXCEEDED,
          "WITH queries and views can read one another %d deep at most. Store a step in a table."
              .formatted(MAX_DEPTH));
    }
    Analysis.Shared shared = analysis.share(key, name, body).orElse(null);
    if (shared == null) {
      throw node.invalid(
          "%s reads itself, and HiveQL has no recursion. To read a table of that name, write its database before it."
              .formatted(name));
    }
    Projection copies = new Projection(analysis);
    List<Field> fields = new ArrayList<>();
    for (Field field : shared.fields()) {
      fields.add(Field.of(null, field.name(), copies.add(field.value())));
    }
    return new AnalyzedRows(new PlanNode.Reference(shared.index(), copies.assignments()), fields);
  }

  /** A view's query, under the names that the view was made with. */
  private AnalyzedRows expand(TableLookup.View view, Node use) {
    TableName name = view.schema().name();
    List<Column> columns = view.schema().allColumns();
    try {
      Query query = analysis.tables().parse(SqlText.generated(view.text(), use.position()));
      AnalyzedRows rows =
          new QueryAnalyzer(Environment.top(analysis, Namespace.of(view))).query(query);
      if (rows.fields().size() != columns.size()) {
        throw use.invalid("Its tables have lost a column. Create the view again.");
      }
      List<Field> fields = new ArrayList<>();
      for (Column column : columns) {
        Expr value = rows.fields().get(fields.size()).value();
        fields.add(Field.of(null, column.name(), value));
      }
      return new AnalyzedRows(rows.plan(), fields);
    } catch (HiveQlException e) {
      throw use.error(e.code(), "In the view " + name + ": " + e.reason());
    }
  }

  private PlanNode sample(AnalyzedRows rows, TableLookup.Table table, Relation.Sample sample) {
    if (sample instanceof Relation.Sample.Bucket bucket) {
      return new PlanNode.Filter(rows.plan(), inBucket(rows, table, bucket));
    } else if (sample instanceof Relation.Sample.Rows count) {
      return new PlanNode.Limit(rows.plan(), 0, count.rows());
    } else if (sample instanceof Relation.Sample.Percent share) {
      if (share.percent() > 100) {
        throw sample.invalid("A sample can hold 100 percent at most.");
      }
      return new PlanNode.Sample(rows.plan(), share.percent());
    }
    throw sample.error(
        Code.UNSUPPORTED, "TABLESAMPLE by size is not supported. Use PERCENT, ROWS or BUCKET.");
  }

  private Expr inBucket(AnalyzedRows rows, TableLookup.Table table, Relation.Sample.Bucket sample) {
    Position at = sample.position();
    if (sample.bucket() < 1 || sample.bucket() > sample.outOf()) {
      throw sample.invalid(
          "There is no bucket %d out of %d.".formatted(sample.bucket(), sample.outOf()));
    }
    List<Expression> keys = new ArrayList<>(sample.on());
    if (keys.isEmpty()) {
      table.bucketColumns().forEach(column -> keys.add(new Expression.Name(at, column)));
    }
    if (keys.isEmpty()) {
      throw sample.invalid(
          table.schema().name()
              + " has no buckets. Say what to sample by: ON column, or ON rand().");
    }
    Clause clause = Clause.plain("TABLESAMPLE", NameScope.of(rows.fields()));
    FunctionLookup functions = environment.functions();
    Expr hash =
        functions.call(
            table.bucketHash(), new ExpressionAnalyzer(environment, clause).analyze(keys), at);
    Expr positive = functions.call("&", List.of(hash, Constant.of(Integer.MAX_VALUE)), at);
    Expr bucket = functions.call("%", List.of(positive, Constant.of(sample.outOf())), at);
    return functions.call("=", List.of(bucket, Constant.of(sample.bucket() - 1)), at);
  }
}
