package dev.skep.embedded.storage;

import static java.util.stream.Collectors.joining;

import dev.skep.duckdb.DuckDb;
import dev.skep.duckdb.sql.DuckDbSql;
import dev.skep.embedded.catalog.TableColumn;
import dev.skep.embedded.duckdb.Executor;
import dev.skep.embedded.format.CopiedFile;
import dev.skep.embedded.format.FileEncoder;
import dev.skep.embedded.format.Interchange;
import dev.skep.embedded.format.RunEncoder;
import dev.skep.engine.EngineException;
import dev.skep.hiveql.HiveQlException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Writes a query's rows into one file for each key, in bounded memory however many keys there are.
 *
 * <p>DuckDB can split rows among Parquet files, but buffers rows for every key that it has seen. So
 * a large scan is split directly only as long as its keys are few. Other rows go into a temporary
 * table, and their keys are numbered. Unless DuckDB's split then gives the final files, the rows
 * are sorted by those numbers and written a range at a time.
 */
final class RowSplitter {
  private static final String ROWS = "temp.main.skep_rows";
  private static final String KEYS = "temp.main.skep_keys";
  private static final int SAMPLE_ROWS = 32_768;

  private static final long BYTES_PER_OPEN_FILE = 3 << 20;

  private final Executor executor;
  private final Copier copier;
  private final FileEncoder encoder;
  private final List<TableColumn> columns;
  private final WritePlan plan;
  private final List<String> keys = new ArrayList<>();
  private final StringJoiner keyValues = new StringJoiner(", ");
  private final int fanOut;

  /**
   * @param keyValues SQL over the plan's rows, whose values are never NULL
   */
  RowSplitter(
      Executor executor,
      Copier copier,
      FileEncoder encoder,
      List<TableColumn> columns,
      WritePlan plan,
      List<String> keyValues) {
    this.executor = executor;
    this.copier = copier;
    this.encoder = encoder;
    this.columns = columns;
    this.plan = plan;
    for (String value : keyValues) {
      String key = "skep:" + keys.size();
      keys.add(key);
      this.keyValues.add("CAST(" + value + " AS VARCHAR) AS " + DuckDbSql.name(key));
    }
    long affordable = executor.memoryBytes() / BYTES_PER_OPEN_FILE;
    this.fanOut = (int) Math.max(16, Math.min(DuckDb.MAX_OPEN_PARTITION_FILES, affordable));
  }

  /**
   * Returns each key's file, as the encoder takes it.
   *
   * @param check is shown the keys as soon as they are known, or some of them if they are over
   *     {@code mostKeys}, and throws to refuse them
   */
  Map<List<String>, CopiedFile> split(long mostKeys, Consumer<Collection<List<String>>> check) {
    Map<List<String>, CopiedFile> files = new LinkedHashMap<>();
    String query = keyed(splitColumns());
    if (plan.largeScan() && plan.repeatable() && (keys.size() == 1 || startsWithFewKeys(query))) {
      Optional<Map<List<String>, List<CopiedFile>>> split = splitDirectly(query);
      if (split.isPresent()) {
        check.accept(split.get().keySet());
        split.get().forEach((key, parts) -> files.put(key, finished(parts)));
        return files;
      }
    }
    String create = "CREATE OR REPLACE TEMPORARY TABLE " + ROWS + " AS " + keyed("*");
    if (plan.largeScan()) {
      executor.executeUnordered(create);
    } else {
      executor.execute(create);
    }
    Map<List<String>, Long> sizes = numberKeys(mostKeys);
    check.accept(sizes.keySet());
    Iterator<CopiedFile> written = writeNumbered(List.copyOf(sizes.values())).iterator();
    sizes.keySet().forEach(key -> files.put(key, written.next()));
    return files;
  }

  private String keyed(String selectList) {
    return "SELECT " + selectList + ", " + keyValues + " FROM (" + plan.rows() + ") AS written";
  }

  /** Whether the encoder takes the files of DuckDB's split as they are. */
  private boolean splitGivesFiles() {
    return plan.orderBy().isEmpty() && encoder.copiesInterchange();
  }

  /**
   * Splitting loses the order, so rows to be sorted keep all their columns until each file is
   * written.
   */
  private String splitColumns() {
    return plan.orderBy().isEmpty() ? encoder.selectList() : "written.*";
  }

  private String splitOptions() {
    return splitGivesFiles() ? encoder.options() : Interchange.copyOptions(columns.size());
  }

  /** A key's file, from its parts in DuckDB's split. */
  private CopiedFile finished(List<CopiedFile> parts) {
    return splitGivesFiles() ? merged(parts) : rewritten(parts);
  }

  private CopiedFile merged(List<CopiedFile> parts) {
    return parts.size() == 1 ? parts.get(0) : rewritten(parts);
  }

  private CopiedFile rewritten(List<CopiedFile> parts) {
    String rows = "FROM " + Copier.scan(parts);
    CopiedFile whole =
        copier.copy(
            plan.orderBy().isEmpty() ? rows : plan.encoded(rows, encoder), encoder.options());
    Copier.discard(parts);
    return whole;
  }

  private boolean startsWithFewKeys(String query) {
    return executor.query(
        "SELECT count(*) FROM (SELECT DISTINCT * FROM (SELECT %s FROM (%s) LIMIT %s))"
            .formatted(keyList(), query, SAMPLE_ROWS),
        row -> row.next() && row.getLong(1) <= fanOut);
  }

  /** Splits without a temporary table. Returns empty as soon as there are too many keys. */
  private Optional<Map<List<String>, List<CopiedFile>>> splitDirectly(String query) {
    List<KeyDictionary> numbers =
        keys.stream().map(key -> new KeyDictionary(executor, fanOut)).toList();
    try {
      StringJoiner numbered =
          new StringJoiner(", ", "SELECT * REPLACE (", ") FROM (" + query + ")");
      for (int i = 0; i < keys.size(); i++) {
        String key = DuckDbSql.name(keys.get(i));
        numbered.add(numbers.get(i).sql(key) + " AS " + key);
      }

      Map<List<String>, List<CopiedFile>> files = new LinkedHashMap<>();
      for (var split : copier.split(numbered.toString(), keys, splitOptions()).entrySet()) {
        List<String> texts = new ArrayList<>();
        for (String number : split.getKey()) {
          texts.add(numbers.get(texts.size()).text(Integer.parseInt(number)));
        }
        files.put(texts, split.getValue());
      }
      return Optional.of(files);
    } catch (EngineException | HiveQlException e) {
      boolean outOfMemory =
          e instanceof EngineException failure && failure.kind() == EngineException.Kind.PLATFORM;
      if (!outOfMemory && numbers.stream().noneMatch(KeyDictionary::hasOverflowed)) {
        throw e;
      }
      return Optional.empty();
    } finally {
      numbers.forEach(KeyDictionary::close);
    }
  }

  /** Returns how many rows each key has, in the order of the keys' numbers. */
  private Map<List<String>, Long> numberKeys(long mostKeys) {
    executor.execute(
        """
        CREATE OR REPLACE TEMPORARY TABLE %s AS \
        SELECT *, CAST(row_number() OVER () - 1 AS INTEGER) AS %s
        FROM (SELECT %s, count(*) AS "skep:rows" FROM %s GROUP BY ALL LIMIT %s)\
        """
            .formatted(KEYS, DuckDbSql.name(SortedRows.NUMBER), keyList(), ROWS, mostKeys + 1));
    Map<List<String>, Long> found = new LinkedHashMap<>();
    executor.forEach(
        "FROM " + KEYS + " ORDER BY " + DuckDbSql.name(SortedRows.NUMBER),
        row -> {
          List<String> key = new ArrayList<>();
          for (int i = 1; i <= keys.size(); i++) {
            key.add(row.getString(i));
          }
          found.put(key, row.getLong(keys.size() + 1));
        });
    return found;
  }

  /** Returns each key's file, in the order of the keys' numbers, and drops the tables. */
  private List<CopiedFile> writeNumbered(List<Long> sizes) {
    String numbered = "%s AS written JOIN %s USING (%s)".formatted(ROWS, KEYS, keyList());
    String drop = "DROP TABLE " + ROWS + "; DROP TABLE " + KEYS;
    if (sizes.size() > fanOut || !splitGivesFiles() || encoder instanceof RunEncoder) {
      try (SortedRows sorted = new SortedRows(executor, copier, encoder, columns)) {
        if (fits(() -> sorted.fill(numbered, plan.orderBy()))) {
          executor.execute(drop);
          return sorted.write(sizes, fanOut).stream().map(this::merged).toList();
        }
      }
    }
    List<CopiedFile> files = new ArrayList<>();
    while (files.size() < sizes.size()) {
      files.addAll(
          splitRange(numbered, files.size(), Math.min(sizes.size(), files.size() + fanOut)));
    }
    executor.execute(drop);
    return files;
  }

  /** A sort takes memory for each column, and so may fail for wide rows that can still be split. */
  private static boolean fits(Runnable sort) {
    try {
      sort.run();
      return true;
    } catch (EngineException e) {
      if (e.kind() != EngineException.Kind.PLATFORM) {
        throw e;
      }
      return false;
    }
  }

  /** Scans all the rows for the keys from one number to below another. */
  private List<CopiedFile> splitRange(String numbered, int from, int to) {
    String query =
        "SELECT %s, %s FROM %s WHERE %2$s BETWEEN %s AND %s"
            .formatted(splitColumns(), DuckDbSql.name(SortedRows.NUMBER), numbered, from, to - 1);
    Map<List<String>, List<CopiedFile>> parts =
        copier.split(query, List.of(SortedRows.NUMBER), splitOptions());
    return IntStream.range(from, to)
        .mapToObj(
            number ->
                finished(Objects.requireNonNull(parts.get(List.of(Integer.toString(number))))))
        .toList();
  }

  private String keyList() {
    return keys.stream().map(DuckDbSql::name).collect(joining(", "));
  }
}
