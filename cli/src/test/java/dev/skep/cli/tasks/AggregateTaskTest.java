package dev.skep.cli.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AggregateTaskTest extends TaskScenario {
  @BeforeEach
  void sales() {
    source(
        "shop STRING, kind STRING, amount DECIMAL(6,2)",
        "('a', 'Walk-in', 1.50, '2021-03-01'), ('a', 'Walk-in', 2.50, '2021-03-01'), ('A', 'web', 4, '2021-03-01'), ('b', 'web', 8, '2021-03-01'), ('b', 'web', 100, '2021-03-02')");
  }

  @Test
  void groupsByExpressionsAfterFiltering() {
    run(
            DAY,
            "aggregate: {from: src, into: made, where: amount > 2, by: [upper(shop) AS shop], measures: {n: count(*), total: sum(amount)}}")
        .succeeded();
    assertThat(rows("made"))
        .containsExactlyInAnyOrder("A|2|6.50|2021-03-01", "B|1|8.00|2021-03-01");
  }

  @Test
  void pivotsEachMeasure() {
    run(
            DAY,
            "aggregate: {from: src, into: made, by: lower(shop) AS shop, measures: {n: count(*), total: sum(amount)}, pivot: {column: kind, values: [Walk-in, web]}}")
        .succeeded();
    assertThat(project.sql("SELECT shop, n_walk_in, n_web, total_walk_in, total_web FROM made"))
        .containsExactlyInAnyOrder("a\t2\t1\t4.00\t4.00", "b\t0\t1\tNULL\t8.00");
  }

  @Test
  void namesAMistakeInAMeasure() {
    run(DAY, "aggregate:\n  from: src\n  into: made\n  measures:\n    total: sum(amuont)")
        .exited(2, "dags/p.yaml:7:20", "amount");
  }
}
