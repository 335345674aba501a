package dev.skep.tasks.export;

import dev.skep.formats.FormatException;
import dev.skep.placeholder.Secrets;
import dev.skep.task.ColumnName;
import dev.skep.task.Footprint;
import dev.skep.task.Scope;
import dev.skep.task.Task;
import dev.skep.task.TaskContext;
import dev.skep.task.TaskFailure;
import dev.skep.tasks.table.Selection;
import dev.skep.yaml.Doc;
import dev.skep.yaml.Inline;
import dev.skep.yaml.InvalidValueException;
import dev.skep.yaml.Located;
import dev.skep.yaml.Template;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

@Doc("Writes rows to a file or to a database's table, all or nothing.")
record Export(
    @Inline Selection selection,
    @Doc("The file to write: a path or URI.") Optional<Template> to,
    @Doc("An entry of `connections`: a database, or the server that `to` is on.")
        Optional<Located<String>> connection,
    @Doc("A table of the database, in which the run's `dt` is replaced.") Optional<Template> table,
    @Doc("With `table`: the column that holds `dt`. `[]` replaces the whole table.")
        Optional<List<ColumnName>> partitionBy,
    @Inline OutputKeys output,
    @Doc("Lets an empty result replace rows.") boolean allowEmpty)
    implements Task {

  Export {
    if (to.isPresent() == table.isPresent()) {
      throw new InvalidValueException("Give either 'to', a file, or 'connection' and 'table'.");
    } else if (table.isPresent() && connection.isEmpty()) {
      throw new InvalidValueException(
          "table", "Add 'connection', the name of a database in the settings.");
    } else if (partitionBy.filter(columns -> to.isPresent() || columns.size() > 1).isPresent()) {
      throw new InvalidValueException(
          "partition_by", "Here 'partition_by' goes with 'table', and names one column or none.");
    }
  }

  @Override
  public Footprint footprint(Scope scope) {
    Footprint.Builder footprint = selection.addTo(Footprint.builder(), scope);
    if (partitionBy.filter(List::isEmpty).isPresent()) {
      footprint.replacesOutside(connection.orElseThrow().value(), scope.text(table.orElseThrow()));
    }
    to.filter(file -> !scope.mentionsPeriod(file))
        .ifPresent(file -> footprint.replacesFile(Secrets.maskTypedPasswords(file.text())));
    return footprint.build();
  }

  @Override
  public void run(TaskContext context) {
    try {
      if (to.isPresent()) {
        new FileExport(this, to.get(), context).run();
      } else {
        new TableExport(this, table.orElseThrow(), context).run();
      }
    } catch (FormatException e) {
      throw new TaskFailure(TaskFailure.Kind.DATA, String.valueOf(e.getMessage()), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
