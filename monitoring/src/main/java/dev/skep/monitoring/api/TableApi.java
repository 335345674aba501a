package dev.skep.monitoring.api;

import dev.skep.engine.PartitionVersion;
import dev.skep.hiveql.Column;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.TableSchema;
import dev.skep.monitoring.table.Inspection;
import dev.skep.placeholder.Secrets;
import dev.skep.project.Project;
import io.javalin.http.NotFoundResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An engine's tables. */
record TableApi(Project project, TableLineage lineage) {
  private static final int MAX_CELL_CHARACTERS = 2000;

  private record ColumnView(String name, String type) {
    static List<ColumnView> of(List<Column> columns) {
      return columns.stream()
          .map(column -> new ColumnView(column.name(), column.type().toString()))
          .toList();
    }
  }

  private record Summary(
      String name, int columns, List<String> partitionedBy, Optional<String> refusal) {}

  private record Detail(
      TableName name,
      List<ColumnView> columns,
      List<ColumnView> partitionColumns,
      boolean restorable) {}

  private record PartitionView(
      String partition,
      Map<String, String> values,
      Optional<Long> bytes,
      Optional<Integer> files,
      Optional<String> writtenBy) {}

  private record Rows(List<String> columns, String partition, List<List<@Nullable String>> rows) {}

  List<Route> routes() {
    return List.of(
        Route.get("/engines", request -> engines()),
        Route.get("/tables", inspecting(TableApi::list)),
        Route.get("/tables/{table}", inspecting(this::detail)),
        Route.get("/tables/{table}/partitions", inspecting(TableApi::partitions)),
        Route.get("/tables/{table}/rows", inspecting(this::rows)),
        Route.get(
            "/tables/{table}/lineage",
            request -> lineage.of(TableName.parse(request.path("table")))));
  }

  /** The default one first. */
  private Page<String> engines() {
    Set<String> names =
        new LinkedHashSet<>(List.of(project.defaultEngine(), Project.EMBEDDED_ENGINE));
    names.addAll(project.settings().engines().keySet());
    return new Page<>(List.copyOf(names), Optional.empty());
  }

  static String engine(Project project, Request request) {
    return request.query("engine").orElseGet(project::defaultEngine);
  }

  private Function<Request, Object> inspecting(BiFunction<Request, Inspection, Object> answer) {
    return request -> {
      try (Inspection tables = new Inspection(project, engine(project, request))) {
        return answer.apply(request, tables);
      }
    };
  }

  private static TableSchema table(Request request, Inspection tables) {
    TableName name = TableName.parse(request.path("table"));
    String missing = "There is no table " + name + ".";
    return tables.table(name).orElseThrow(() -> new NotFoundResponse(missing));
  }

  private static Page<Summary> list(Request request, Inspection tables) {
    List<String> names = tables.tables().stream().map(TableName::toString).toList();
    return Page.ofNames(names, request, request.limit(50)).map(name -> summary(name, tables));
  }

  private static Summary summary(String name, Inspection tables) {
    Optional<TableSchema> table;
    try {
      table = tables.table(TableName.parse(name));
    } catch (HiveQlException e) {
      // A shared metastore may hold tables that this engine cannot read.
      return new Summary(name, 0, List.of(), Optional.of(e.reason()));
    }
    List<Column> keys = table.map(TableSchema::partitionColumns).orElse(List.of());
    int columns = table.map(found -> found.columns().size()).orElse(0);
    return new Summary(name, columns, keys.stream().map(Column::name).toList(), Optional.empty());
  }

  private Detail detail(Request request, Inspection tables) {
    TableSchema table = table(request, tables);
    return new Detail(
        table.name(),
        ColumnView.of(table.columns()),
        ColumnView.of(table.partitionColumns()),
        project.engine(engine(project, request)) instanceof dev.skep.engine.History);
  }

  private static Page<PartitionView> partitions(Request request, Inspection tables) {
    TableName table = table(request, tables).name();
    List<PartitionVersion> all = new ArrayList<>(tables.partitions(table));
    Collections.reverse(all);
    long offset = request.queryNumber("cursor").orElse(0L);
    Page<PartitionVersion> page =
        Page.atOffset(offset, all.stream().skip(offset), request.limit(31));
    Map<PartitionSpec, List<Long>> sizes =
        tables.fileSizes(table, page.map(PartitionVersion::spec).items());
    return page.map(
        partition -> {
          Optional<List<Long>> files = Optional.ofNullable(sizes.get(partition.spec()));
          return new PartitionView(
              partition.spec().path(),
              partition.spec().values(),
              files.map(each -> each.stream().mapToLong(Long::longValue).sum()),
              files.map(List::size),
              partition.author().run());
        });
  }

  /** The first rows of the named partition, or else of the last partition. */
  private Rows rows(Request request, Inspection tables) {
    TableSchema table = table(request, tables);
    Optional<String> named = request.query("partition");
    Optional<PartitionSpec> found =
        tables.partitions(table.name()).stream()
            .map(PartitionVersion::spec)
            .filter(spec -> named.map(spec.path()::equals).orElse(true))
            .reduce((earlier, later) -> later);
    if (named.isPresent() && found.isEmpty()) {
      throw new NotFoundResponse(table.name() + " has no partition " + named.get() + ".");
    }
    PartitionSpec partition = found.orElse(PartitionSpec.NONE);
    List<List<@Nullable String>> rows =
        tables.select("*", table, List.of(partition), "LIMIT " + request.limit(20));
    rows.forEach(row -> row.replaceAll(value -> cell(value, project.secrets())));
    return new Rows(table.allColumns().stream().map(Column::name).toList(), partition.path(), rows);
  }

  /** Masks secrets in a value, and shortens a long one. */
  static @Nullable String cell(@Nullable String value, Secrets secrets) {
    if (value == null) {
      return null;
    }
    String masked = secrets.mask(value);
    return masked.length() > MAX_CELL_CHARACTERS
        ? masked.substring(0, MAX_CELL_CHARACTERS) + "…"
        : masked;
  }
}
