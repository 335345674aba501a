package dev.skep.pipelinetest;

import dev.skep.task.ColumnName;
import dev.skep.yaml.Doc;
import dev.skep.yaml.InvalidValueException;
import dev.skep.yaml.Located;
import dev.skep.yaml.Shorthand;
import dev.skep.yaml.Template;
import dev.skep.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A file of unit tests for one pipeline. */
@Doc("Unit tests of a Skep pipeline.")
public record TestFile(
    @Doc("The pipeline. Default: the one that has this file's name.") Optional<String> pipeline,
    @Doc("Cases by name.") Map<String, Case> cases) {
  public TestFile {
    if (cases.isEmpty()) {
      throw new InvalidValueException("There are no 'cases' in this file.");
    }
  }

  public record Case(
      @Doc("The period to run.") Located<String> dt,
      @Doc("As `--param` gives them.") Map<String, String> params,
      @Doc("Table: its rows. The task that writes it does not run.")
          Map<Located<String>, Given> given,
      @Doc("Table: its rows afterwards, in any order, in the columns named.")
          Map<Located<String>, List<Yaml.Mapping>> expect,
      @Doc("Text that the pipeline's failure must hold.") Optional<String> fails) {
    public Case {
      if (expect.isEmpty() && fails.isEmpty()) {
        throw new InvalidValueException("A case needs 'expect', 'fails' or both.");
      }
    }
  }

  public record Given(
      @Doc("Name: type. Needed only for a table that neither exists nor is made by a pipeline.")
          Map<ColumnName, Template> columns,
      @Doc("A column that is left out is NULL, and `dt` is the case's.") @Shorthand
          List<Yaml.Mapping> rows) {}
}
