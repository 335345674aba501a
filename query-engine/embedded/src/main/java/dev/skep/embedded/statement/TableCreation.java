package dev.skep.embedded.statement;

import dev.skep.embedded.catalog.BucketLayout;
import dev.skep.embedded.catalog.FileLayout;
import dev.skep.embedded.catalog.StorageFormat;
import dev.skep.embedded.catalog.Table;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.catalog.TableDefinition;
import dev.skep.embedded.format.FormatContext;
import dev.skep.embedded.session.HiveSettings;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.storage.FileFormats;
import dev.skep.embedded.table.Constraints;
import dev.skep.embedded.table.DeclaredTypes;
import dev.skep.embedded.table.FormatClauses;
import dev.skep.embedded.table.Lookup;
import dev.skep.embedded.table.NameRules;
import dev.skep.embedded.table.PartitionSpecs;
import dev.skep.embedded.table.TableProperties;
import dev.skep.embedded.warehouse.CatalogTransaction;
import dev.skep.embedded.write.WriteStatements;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.analysis.Analyzer;
import dev.skep.hiveql.tree.CreateTable;
import dev.skep.hiveql.tree.Identifier;
import dev.skep.hiveql.tree.QualifiedName;
import dev.skep.hiveql.tree.RowFormat;
import dev.skep.hiveql.tree.StoredAs;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** CREATE TABLE. */
public record TableCreation(
    CatalogTransaction catalog,
    SessionState session,
    Lookup lookup,
    Supplier<FormatContext> formats,
    Supplier<Analyzer> analyzer,
    Supplier<WriteStatements> writeStatements) {

  public void create(CreateTable create) {
    TableName name = lookup.newName(create.name());
    checkForm(create);
    // A temporary table may hide a stored one.
    Optional<Table> old = catalog.table(name);
    if (old.isPresent() && (old.get().definition().temporary() || !create.temporary())) {
      if (create.ifNotExists()) {
        return;
      }
      String reason =
          "The table %s already exists. Drop it first, or add IF NOT EXISTS to keep it.";
      throw create.name().error(Code.ALREADY_EXISTS, reason.formatted(name));
    }
    TableDefinition definition = definition(name, create);
    if (create.query() != null) {
      writeStatements.get().createTableAs(definition, create);
    } else {
      definition = withSuppliedColumns(definition, create);
      Constraints.check(analyzer, definition, create.position());
      catalog.createTable(definition);
    }
  }

  /** As in Hive, the columns that a SerDe supplies replace the declared ones. */
  private TableDefinition withSuppliedColumns(TableDefinition table, CreateTable create) {
    List<Column> declared = table.columns().stream().map(TableColumn::column).toList();
    List<Column> supplied =
        FileFormats.of(table.format()).suppliedColumns(formats.get(), table).orElse(declared);
    if (supplied.isEmpty() && FileFormats.of(table.format()).schemaSource(table).isEmpty()) {
      throw create.error(Code.INVALID, "CREATE TABLE needs a column list, LIKE or AS SELECT.");
    } else if (supplied.equals(declared)) {
      return table;
    }
    Set<String> names = new HashSet<>();
    table.partitionColumns().forEach(column -> names.add(column.name()));
    for (Column column : supplied) {
      if (!names.add(column.name())) {
        throw create.error(
            Code.INVALID,
            "With those that its SerDe supplies, the table has two columns named "
                + column.name()
                + ".");
      }
    }
    return table.toBuilder().columns(supplied.stream().map(TableColumn::of).toList()).build();
  }

  static BucketLayout bucketing(dev.skep.hiveql.tree.Bucketing clause, List<TableColumn> columns) {
    if (clause.buckets() < 1) {
      throw clause.error(Code.INVALID, "A table needs at least 1 bucket.");
    }
    Function<Identifier, String> name =
        column -> Lookup.column(columns, column, "the table's data columns").name();
    return new BucketLayout(
        clause.columns().stream().map(name).toList(),
        clause.sortedBy().stream()
            .map(key -> new BucketLayout.SortColumn(name.apply(key.column()), !key.descending()))
            .toList(),
        clause.buckets());
  }

  private static void checkForm(CreateTable create) {
    boolean partitioned = !create.partitionColumns().isEmpty();
    if (create.query() != null
        && (!create.columns().isEmpty()
            || partitioned
            || create.like() != null
            || create.bucketing() != null)) {
      throw create.error(
          Code.INVALID,
          "CREATE TABLE AS takes its columns from the query, so it cannot have a column list, types in PARTITIONED BY, CLUSTERED BY or LIKE. Create the table first and INSERT into it.");
    } else if (create.query() == null && !create.partitionNames().isEmpty()) {
      String reason = "A partition column needs a type, as in PARTITIONED BY (dt STRING).";
      throw create.partitionNames().get(0).error(Code.SYNTAX, reason);
    } else if (create.like() != null && (partitioned || create.bucketing() != null)) {
      throw create.error(
          Code.INVALID,
          "CREATE TABLE LIKE copies partitions and buckets, so it cannot have PARTITIONED BY or CLUSTERED BY.");
    }
  }

  private TableDefinition definition(TableName name, CreateTable create) {
    QualifiedName like = create.like();
    TableDefinition model = like == null ? declared(name, create) : lookup.table(like).definition();
    FileLayout declared = DeclaredTypes.toDeclared(model.layout());
    StorageFormat base =
        like != null && model.view().isEmpty() ? declared.format() : defaultFormat(create);
    StorageFormat format = FormatClauses.of(create.rowFormat(), create.storedAs(), base, session);

    FileLayout stored =
        DeclaredTypes.toStored(
            new FileLayout(fresh(declared.columns()), format, model.bucketing()));

    Map<String, String> properties = new LinkedHashMap<>(model.properties());
    if (like != null) {
      properties.keySet().removeIf(key -> create.storedAs() != null || !isFormatProperty(key));
      if (format.fileType().equals(model.format().fileType())) {
        FileFormats.of(format)
            .schemaSource(model)
            .ifPresent(schema -> properties.put(schema.key(), schema.value()));
      }
    }
    if (create.comment() != null) {
      properties.put(TableProperties.COMMENT, create.comment());
    }
    TableDefinition definition =
        TableDefinition.builder(name)
            .columns(stored.columns())
            .partitionColumns(fresh(model.partitionColumns()))
            .bucketing(model.bucketing())
            .format(stored.format())
            .properties(properties)
            .location(LocationClause.checked(create.location(), create))
            .external(create.external())
            .temporary(create.temporary())
            .build();
    return TableProperties.with(definition, create.properties(), create);
  }

  /** CREATE TABLE LIKE copies only the properties that say how files are read or written. */
  private static boolean isFormatProperty(String key) {
    return key.startsWith("bucketing_version")
        || FileFormats.all().stream()
            .anyMatch(format -> key.startsWith(format.names().propertyPrefix()));
  }

  private static TableDefinition declared(TableName name, CreateTable create) {
    List<TableColumn> columns = NameRules.newColumns(create.columns(), List.of());
    create.partitionColumns().forEach(PartitionSpecs::checkType);
    create.skewedBy().forEach(column -> Lookup.column(columns, column, "the table's data columns"));
    return TableDefinition.builder(name)
        .columns(columns)
        .partitionColumns(NameRules.newColumns(create.partitionColumns(), columns))
        .bucketing(
            Optional.ofNullable(create.bucketing()).map(clause -> bucketing(clause, columns)))
        .properties(Constraints.asProperties(create.constraints()))
        .build();
  }

  private static List<TableColumn> fresh(List<TableColumn> columns) {
    return columns.stream()
        .map(column -> TableColumn.of(column.name(), column.type(), column.comment()))
        .toList();
  }

  private StorageFormat defaultFormat(CreateTable create) {
    RowFormat rowFormat = create.rowFormat();
    if (create.storedAs() != null || (rowFormat != null && rowFormat.serde() != null)) {
      return StorageFormat.DEFAULT;
    }
    String managed = session.get(HiveSettings.DEFAULT_MANAGED_FILE_FORMAT);
    boolean general = create.external() || managed.equals("none");
    String name = general ? session.get(HiveSettings.DEFAULT_FILE_FORMAT) : managed;
    return FormatClauses.of(new StoredAs.Named(create.position(), name), session);
  }
}
