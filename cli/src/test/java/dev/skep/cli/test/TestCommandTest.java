package dev.skep.cli.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.cli.SkepProject;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestCommandTest {
  private SkepProject project;

  @BeforeEach
  void createProject(@TempDir Path folder) {
    project =
        new SkepProject(folder)
            .write(
                "dags/p.yaml",
                """
                tasks:
                  fetch:
                    ingest: {from: no/such/file.json, into: raw, columns: {k: string, n: 'decimal(6,2)', tags: array<int>, at: 'struct<x:double>'}}
                  announce:
                    shell: touch announced
                  totals:
                    aggregate: {from: raw, into: totals, by: [k], measures: {n: sum(n), tags: sum(size(tags)), x: sum(at.x)}}
                    after: [announce]
                    checks: [{not_null: k}]
                  named:
                    load: {into: named, select: "SELECT name, n FROM totals JOIN names USING (k) WHERE dt = '${dt}'"}
                  dump:
                    sql: INSERT OVERWRITE DIRECTORY 'real' SELECT 1; CREATE TABLE dumped (a INT)
                """);
  }

  private SkepProject.Result test(String keys) {
    return project
        .write("tests/p.yaml", "cases:\n  one:\n    dt: 2021-03-01\n" + keys.indent(4))
        .skep("test");
  }

  @Test
  void runsOnlyTheTasksBetweenGivenAndExpected() {
    test("""
        given:
          raw:
            - {k: a, n: 1.5, tags: [1, 2], at: {x: 0.1}}
            - {k: a, n: 1, tags: [], at: {x: 0.2}}
            - {k: "null", n: null, tags: [3]}
            - {k: a, n: 100, dt: 2021-02-28}
          names: {columns: {k: string, name: string}, rows: [{k: a, name: Apple}]}
        expect:
          totals: [{k: "null", tags: 1}, {k: a, n: 2.5, tags: 2, x: 0.3}]
          named: [{name: Apple, n: 2.50, dt: 2021-03-01}]
        """)
        .succeeded();
    assertThat(project.folder().resolve("announced")).doesNotExist();
    assertThat(project.sql("SHOW TABLES")).isEmpty();
  }

  @Test
  void showsTheRowsThatDiffer() {
    String out =
        test("given: {raw: [{k: a, n: 1}, {k: 'b ', n: 2}]}\nexpect: {totals: [{k: a, n: 1}, {k: b, n: 2}]}")
            .exited(1)
            .out();
    assertThat(out)
        .contains("FAIL", "1 as expected, 1 missing", "0 passed, 1 failed")
        .containsPattern("- +b +2.00")
        .containsPattern("\\+ +\"b \" +2.00");
  }

  @Test
  void anEmptyTableIsGivenAndExpectedAsAnEmptyList() {
    test("given: {raw: []}\nexpect: {totals: []}").succeeded();
    test("given: {raw: [{k: a}]}\nexpect: {totals: []}").exited(1);
  }

  @Test
  void aCaseMayExpectAFailure() {
    project.write(
        "dags/p.yaml",
        "tasks:\n  t:\n    load: {from: raw, into: t}\n    checks: [{not_null: k}]\n");
    test("given: {raw: {columns: {k: int}, rows: [{k: }]}}\nfails: not_null(k)").succeeded();
    assertThat(
            test("given: {raw: {columns: {k: int}, rows: [{k: 1}]}}\nfails: not_null(k)")
                .exited(1)
                .out())
        .contains("Every task succeeded");
  }

  @Test
  void aValueThatWouldBeRoundedCannotPass() {
    test("given: {raw: [{k: a, n: 1}]}\nexpect: {totals: [{n: 1.001}]}")
        .exited(2, "tests/p.yaml:5:", "1.001");
  }

  @Test
  void neverWritesOutsideTheScratchWarehouse() {
    test("expect: {dumped: []}").exited(2, "outside the scratch warehouse");
    assertThat(project.folder().resolve("real")).doesNotExist();
  }
}
