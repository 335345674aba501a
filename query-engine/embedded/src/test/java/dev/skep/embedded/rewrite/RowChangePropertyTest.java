package dev.skep.embedded.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.project.Project;
import dev.skep.testkit.TestProject;
import dev.skep.testkit.TestSession;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random statements against a list of rows. {@code -Dskep.changes=2000} runs more of them. */
class RowChangePropertyTest {
  private record Row(@Nullable Integer id, int v, int part) {
    boolean hasKeyOf(Row other, boolean nullsMatch) {
      return (id != null || nullsMatch) && Objects.equals(id, other.id) && part == other.part;
    }

    Row with(int value) {
      return new Row(id, value, part);
    }

    String joined(String separator) {
      return (id == null ? "NULL" : id) + separator + v + separator + part;
    }
  }

  private final List<Row> model = new ArrayList<>();
  private final Random random = new Random(20);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(id INT, v INT, part INT) STORED AS PARQUET",
        "(id INT, v INT) PARTITIONED BY (part INT) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC",
        "(id INT, v INT) PARTITIONED BY (part INT) LOCATION 'outside'"
      })
  void theTableAgreesWithTheModel(String definition, @TempDir Path folder) {
    random.setSeed(definition.hashCode());
    try (Project project = new TestProject(folder).open();
        TestSession session =
            new TestSession(project, Project.EMBEDDED_ENGINE, Map.of(), Map.of())) {
      session.sql("CREATE TABLE t " + definition);
      for (int step = 0; step < Integer.getInteger("skep.changes", 30); step++) {
        String statement = change(session);
        assertThat(session.sql("SELECT * FROM t"))
            .as("after step %s: %s", step, statement)
            .containsExactlyInAnyOrderElementsOf(
                model.stream().map(row -> row.joined("\t")).toList());
      }
    }
  }

  private String change(TestSession session) {
    List<Row> source = Stream.generate(this::row).limit(1 + random.nextInt(6)).toList();
    String values =
        source.stream()
            .map(row -> "(" + row.joined(", ") + ")")
            .collect(Collectors.joining(", ", "VALUES ", ""));
    String relation = "(SELECT int(id) AS id, v, part FROM (" + values + ") given (id, v, part)) s";
    int bound = random.nextInt(8);
    String statement;
    switch (random.nextInt(6)) {
      case 0 -> {
        statement = "INSERT INTO t " + values;
        model.addAll(source);
      }
      case 1 -> {
        statement = "UPDATE t SET v = v + part + 1 WHERE id < %s OR id IS NULL".formatted(bound);
        model.replaceAll(
            row -> row.id == null || row.id < bound ? row.with(row.v + row.part + 1) : row);
      }
      case 2 -> {
        statement =
            "DELETE FROM t WHERE part = %s AND id IN (SELECT id FROM %s)"
                .formatted(bound % 3, relation);
        model.removeIf(
            row ->
                row.part == bound % 3
                    && row.id != null
                    && source.stream().anyMatch(other -> row.id.equals(other.id)));
      }
      default -> {
        boolean nullsMatch = random.nextBoolean();
        statement =
            """
            MERGE INTO t USING %s ON t.id %s s.id AND t.part = s.part
            WHEN MATCHED AND s.v < 3 THEN DELETE WHEN MATCHED AND s.v < 8 THEN UPDATE SET v = t.v - s.v
            WHEN NOT MATCHED AND s.v > 1 THEN INSERT VALUES (s.id, s.v, s.part)"""
                .formatted(relation, nullsMatch ? "<=>" : "=");
        if (!merge(source, nullsMatch)) {
          assertThatThrownBy(() -> session.sql(statement))
              .hasMessageContaining("more than one row");
          return statement;
        }
      }
    }
    session.sql(statement);
    return statement;
  }

  /** False, with nothing changed, if a row is matched twice. */
  private boolean merge(List<Row> source, boolean nullsMatch) {
    List<Row> merged = new ArrayList<>();
    for (Row row : model) {
      List<Row> matches = source.stream().filter(other -> row.hasKeyOf(other, nullsMatch)).toList();
      if (matches.size() > 1) {
        return false;
      } else if (matches.isEmpty() || matches.get(0).v >= 8) {
        merged.add(row);
      } else if (matches.get(0).v >= 3) {
        merged.add(row.with(row.v - matches.get(0).v));
      }
    }
    source.stream()
        .filter(
            row -> row.v > 1 && model.stream().noneMatch(other -> row.hasKeyOf(other, nullsMatch)))
        .forEach(merged::add);
    model.clear();
    model.addAll(merged);
    return true;
  }

  private Row row() {
    int id = random.nextInt(8);
    return new Row(id == 0 ? null : id, random.nextInt(10), random.nextInt(3));
  }
}
