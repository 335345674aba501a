package dev.skep.cluster.translation;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.metastore.StoredTable.Field;
import dev.skep.cluster.metastore.TableDetails;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveType;
import dev.skep.hiveql.HiveType.Primitive;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import dev.skep.hiveql.lookup.TableLookup;
import dev.skep.hiveql.parser.ReservedWords;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.parser.TableReferences;
import dev.skep.hiveql.parser.TypeNames;
import dev.skep.hiveql.plan.PlanNode;
import dev.skep.hiveql.tree.Query;
import dev.skep.hiveql.tree.Statement;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Shows the analyzer a Spark cluster's tables and views, and notes the views that it has read. */
final class SparkCatalog implements TableLookup {
  /** Marks a view whose text is HiveQL. The value is the database of its unqualified names. */
  static final String VIEW_DATABASE = "skep.view.database";

  private final ClusterSession session;
  private final Metastore metastore;
  private final Map<TableName, TableSchema> adopted;
  private final Consumer<Query> onView;
  private final Set<TableName> views = new LinkedHashSet<>();
  private final Set<TableName> readByViews = new HashSet<>();

  SparkCatalog(
      ClusterSession session,
      Metastore metastore,
      Map<TableName, TableSchema> adopted,
      Consumer<Query> onView) {
    this.onView = onView;
    this.session = session;
    this.metastore = metastore;
    this.adopted = adopted;
  }

  Set<TableName> views() {
    return views;
  }

  Set<TableName> readByViews() {
    return readByViews;
  }

  /** A table, or the table that holds a temporary table's rows. */
  Optional<StoredTable> stored(TableName name) {
    return metastore.table(session.temporary().getOrDefault(name, name));
  }

  boolean isAdopted(TableName name) {
    return adopted.containsKey(name);
  }

  boolean isTemporaryView(TableName name) {
    return name.database().equals(session.database())
        && session.definitions().views().contains(name.table());
  }

  @Override
  public Optional<Source> find(TableName name) {
    if (adopted.containsKey(name)) {
      return Optional.of(new Table(adopted.get(name), List.of(), "murmur_hash"));
    } else if (isTemporaryView(name)) {
      List<Column> columns =
          session.connection().describe("SELECT * FROM " + Quoting.name(name.table()));
      return Optional.of(
          new Table(
              new TableSchema(name, columns, List.of(), Map.of(), false),
              List.of(),
              "murmur_hash"));
    }
    return stored(name).map(table -> source(name, table));
  }

  private Source source(TableName name, StoredTable table) {
    TableDetails details = table.details();
    TableSchema schema =
        new TableSchema(
            name,
            columns(table.data()),
            columns(table.partitionColumns()),
            details.properties(),
            table.view());
    Optional<String> text = details.fact("View Text");
    // Spark records the columns of the views that it makes, and Hive does not.
    boolean isHiveQl =
        details.properties().containsKey(VIEW_DATABASE)
            || details.fact("View Query Output Columns").isEmpty();
    if (table.view() && text.isPresent() && isHiveQl) {
      String database = details.properties().getOrDefault(VIEW_DATABASE, name.database());
      Query query = parse(SqlText.generated(text.get(), session.connection().position()));
      onView.accept(query);
      views.add(name);
      readByViews.addAll(
          TableReferences.of(new Statement.QueryStatement(query.position(), query), database)
              .reads());
      return new View(schema, text.get(), database);
    }
    List<String> buckets =
        Pattern.compile("`([^`]+)`")
            .matcher(details.fact("Bucket Columns").orElse(""))
            .results()
            .map(found -> found.group(1))
            .toList();
    return new Table(
        schema,
        buckets,
        "1".equals(details.properties().get("bucketing_version")) ? "hash" : "murmur_hash");
  }

  static List<Column> columns(List<Field> fields) {
    return fields.stream()
        .map(field -> new Column(field.name(), typeOf(field).orElse(Primitive.STRING)))
        .toList();
  }

  /** Empty for a type that only Spark has, such as VARIANT. */
  static Optional<HiveType> typeOf(Field field) {
    return TypeNames.parse(
        field.typeName().replaceAll("(?i)\\btimestamp_ntz\\b(?!:)", "timestamp"));
  }

  boolean keepsFieldCase(PlanNode.Scan scan) {
    TableName name = scan.table().name();
    return !isAdopted(name)
        && stored(name)
            .flatMap(table -> table.details().fact("Serde Library"))
            .filter(serde -> serde.endsWith(".OrcSerde") || serde.endsWith(".ParquetHiveSerDe"))
            .isPresent();
  }

  static void requireHiveType(Field field) {
    if (typeOf(field).isEmpty()) {
      throw new SparkOnly("the type " + field.typeName() + " of the column " + field.name());
    }
  }

  @Override
  public Query parse(SqlText view) {
    return new SqlParser(ReservedWords.PERMISSIVE).query(view);
  }

  @Override
  public Optional<List<String>> namesIn(String database) {
    return Optional.of(database)
        .filter(metastore.databases()::contains)
        .map(name -> new SparkListings(session, metastore).names("TABLES", name));
  }
}
