package dev.skep.planner;

import dev.skep.hiveql.PartitionSpec;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.TableReferences;
import dev.skep.hiveql.pruning.PartitionCondition;
import dev.skep.hiveql.pruning.Scan;
import dev.skep.hiveql.tree.AlterTable;
import dev.skep.hiveql.tree.CreateTable;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.PartitionValue;
import dev.skep.hiveql.tree.QualifiedName;
import dev.skep.hiveql.tree.Relation;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.Statement;
import dev.skep.period.Period;
import dev.skep.place.Place;
import dev.skep.plan.Access;
import dev.skep.plan.Effects;
import dev.skep.plan.PeriodScope;
import dev.skep.task.Footprint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out, from a task's footprint and the text of its HiveQL, how it uses each table. */
final class TableUsage {
  final List<Access.Read> reads = new ArrayList<>();
  final List<Access.Write> writes = new ArrayList<>();

  /** The tables of which the task needs only the columns. */
  final Set<TableName> schemas = new LinkedHashSet<>();

  /** The targets of UPDATE, DELETE and MERGE. */
  final Set<TableName> changedInPlace = new HashSet<>();

  final Map<TableName, Set<TableName>> views = new HashMap<>();
  final Set<String> createdDatabases = new HashSet<>();

  final Effects effects =
      new Effects(
          new HashSet<>(),
          new HashSet<>(),
          new HashSet<>(),
          new HashSet<>(),
          new LinkedHashSet<>());

  private final Set<TableName> emptied = new HashSet<>();
  private final Period period;
  private final EnginePlaces places;

  /** A statement that Skep cannot parse is an error, except on a cluster, which may know it. */
  TableUsage(Footprint footprint, List<TableName> checked, PeriodScope scope, EnginePlaces places) {
    this.places = places;
    this.period = scope.period();
    Stream.concat(footprint.periodReads().stream(), checked.stream())
        .forEach(table -> reads.add(Access.Read.ofPeriod(table, period)));
    effects.inputs().addAll(footprint.periodReads());
    boolean queriesAreInputs =
        !footprint.writes().isEmpty() || !footprint.replacedOutside().isEmpty();
    for (Footprint.Write write : footprint.writes()) {
      Access.Kind kind =
          switch (write.extent()) {
            case PERIOD -> Access.Kind.PARTITION;
            case ANY_PARTITION -> Access.Kind.ANY_PARTITION;
            case WHOLE_TABLE -> Access.Kind.WHOLE;
          };
      PartitionSpec known =
          kind == Access.Kind.PARTITION ? period.spec().and(write.slice()) : write.slice();
      writes.add(new Access.Write(write.table(), kind, known));
    }
    footprint.replacedOutside().forEach(this::replace);
    for (SqlText script : footprint.scripts()) {
      TableReferences references =
          places.mayUseCluster()
              ? scope.references(script)
              : TableReferences.of(script, scope.hiveVariables(), scope.hiveSettings());
      for (Statement statement : references.statements()) {
        int known = reads.size();
        add(statement, references);
        if (queriesAreInputs || !(statement instanceof Statement.QueryStatement)) {
          reads.subList(known, reads.size()).forEach(read -> effects.inputs().add(read.table()));
        }
      }
    }
  }

  private void read(TableName table, PartitionCondition filter) {
    reads.add(Access.Read.filtered(table, period, filter));
  }

  private void replace(Place place) {
    if (effects.outside().add(place)) {
      writes.add(Access.Write.of(place));
    }
  }

  /** A read of a view is also a read, of any partition, of the tables under it. */
  void expandViews(Function<TableName, Set<TableName>> sources) {
    Set<TableName> seen = new HashSet<>();
    for (int i = 0; i < reads.size(); i++) {
      if (seen.add(reads.get(i).table())) {
        for (TableName source : sources.apply(reads.get(i).table())) {
          read(source, PartitionCondition.ANY);
          if (effects.inputs().contains(reads.get(i).table())) {
            effects.inputs().add(source);
          }
        }
      }
    }
  }

  private void add(Statement statement, TableReferences references) {
    if (statement instanceof Statement.CreateView view) {
      Set<TableName> sources = new LinkedHashSet<>();
      scans(view).keySet().forEach(scan -> references.tableOf(scan).ifPresent(sources::add));
      schemas.addAll(sources);
      references.tableOf(view.name()).ifPresent(name -> views.put(name, sources));
    } else {
      scans(statement)
          .forEach((scan, filter) -> references.tableOf(scan).ifPresent(t -> read(t, filter)));
    }
    new ScriptWrites(references).add(statement);
  }

  /** Each scan with the conditions on it. A multi-insert's branches share one scan. */
  private static Map<Relation.Table, PartitionCondition> scans(Statement statement) {
    Map<Relation.Table, PartitionCondition> scans = new LinkedHashMap<>();
    for (Scan scan : Scan.allIn(statement)) {
      List<PartitionCondition> filters =
          scan.filters().stream().map(filter -> PartitionCondition.of(filter, scan::owns)).toList();
      PartitionCondition all = PartitionCondition.all(filters);
      scans.merge(scan.table(), all, (one, other) -> PartitionCondition.any(List.of(one, other)));
    }
    return scans;
  }

  /** The writes of one script's statements. */
  private final class ScriptWrites {
    private final TableReferences references;

    ScriptWrites(TableReferences references) {
      this.references = references;
    }

    void add(Statement statement) {
      if (statement instanceof Insert insert) {
        for (Insert.Branch branch : insert.branches()) {
          if (branch.target() instanceof Insert.TableTarget target) {
            rows(target.table(), target.partition(), target.overwrite());
          } else if (branch.target() instanceof Insert.DirectoryTarget target) {
            replace(places.folder(target));
          }
        }
      } else if (statement instanceof RowChange change) {
        rows(change.target().name(), periodOf(change), false);
        references.tableOf(change.target().name()).ifPresent(changedInPlace::add);
      } else if (statement instanceof Statement.Load load) {
        rows(load.table(), load.partition(), load.overwrite());
        if (!load.local() && !load.overwrite()) {
          references.tableOf(load.table()).ifPresent(effects.consumes()::add);
        }
      } else if (statement instanceof Statement.Truncate truncate) {
        rows(truncate.table(), truncate.partition(), true);
      } else if (statement instanceof CreateTable create) {
        note(create.name(), create.query() == null ? Access.Kind.DEFINITION : Access.Kind.WHOLE);
        Optional.ofNullable(create.like()).flatMap(references::tableOf).ifPresent(schemas::add);
      } else if (statement instanceof Statement.CreateView view) {
        define(view);
      } else if (statement instanceof Statement.DropTable drop) {
        note(drop.name(), drop.view() ? Access.Kind.DEFINITION : Access.Kind.DROP);
        references.tableOf(drop.name()).ifPresent(emptied::add);
      } else if (statement instanceof Statement.Repair repair) {
        note(repair.table(), Access.Kind.ANY_PARTITION);
      } else if (statement instanceof Statement.CreateDatabase database) {
        createdDatabases.add(database.name().name());
      } else if (statement instanceof AlterTable alter) {
        alter(alter);
      }
    }

    /** The period's partition, if the statement's filter keeps it to that. */
    private List<PartitionValue> periodOf(RowChange change) {
      String column = period.partitioning().column();
      boolean leavesIt =
          change.has(RowChange.Action.INSERT)
              || change.branches().stream()
                  .flatMap(branch -> branch.columns().stream())
                  .anyMatch(assigned -> assigned.name().equals(column));
      boolean fixed =
          Scan.allIn(change).stream()
              .filter(scan -> scan.table().equals(change.target()))
              .anyMatch(scan -> scan.fixes(column, period.dt()));
      return fixed && !leavesIt
          ? List.of(new PartitionValue(change.position(), column, period.dt()))
          : List.of();
    }

    /**
     * A view whose text holds the period is replaced by each period, as an unpartitioned table is.
     */
    private void define(Statement.CreateView view) {
      if (view.mode() != Statement.CreateView.Mode.IF_NOT_EXISTS
          && view.source().generatedParts().stream().anyMatch(this::isNearPeriod)) {
        note(view.name(), Access.Kind.WHOLE);
        references.tableOf(view.name()).ifPresent(effects.views()::add);
      } else {
        note(view.name(), Access.Kind.DEFINITION);
      }
    }

    /** Whether a value may come from the period: it holds a year close to the period's. */
    private boolean isNearPeriod(String value) {
      int year = period.start().getYear();
      return IntStream.rangeClosed(year - 1, year + 1)
          .anyMatch(near -> value.contains(Integer.toString(near)));
    }

    private void alter(AlterTable alter) {
      if (alter.change() instanceof AlterTable.AddPartitions added) {
        added.partitions().forEach(partition -> rows(alter.name(), partition.values(), true));
      } else if (alter.change() instanceof AlterTable.Rename rename) {
        readAll(alter.name());
        note(alter.name(), Access.Kind.DROP);
        note(rename.to(), Access.Kind.WHOLE);
      } else if (alter.change() instanceof AlterTable.ExchangePartition exchange) {
        readAll(exchange.from());
        rows(alter.name(), exchange.partition(), true);
      } else {
        note(alter.name(), Access.Kind.DEFINITION);
        if (alter.change() instanceof AlterTable.DropPartitions drop
            && !drop.partitions().stream().allMatch(this::isOwnPeriod)) {
          note(alter.name(), Access.Kind.PURGE);
        }
      }
    }

    /** A script may drop its own partition before it writes it. */
    private boolean isOwnPeriod(List<AlterTable.PartitionCondition> conditions) {
      return conditions.stream()
          .filter(condition -> condition.operator().equals("="))
          .anyMatch(condition -> digits(condition.value()).equals(digits(period.key())));
    }

    private static String digits(String text) {
      return text.replaceAll("\\D", "");
    }

    private void readAll(QualifiedName name) {
      references.tableOf(name).ifPresent(table -> read(table, PartitionCondition.ANY));
    }

    private void note(QualifiedName name, Access.Kind kind) {
      references
          .tableOf(name)
          .ifPresent(t -> writes.add(new Access.Write(t, kind, PartitionSpec.NONE)));
    }

    private void rows(QualifiedName name, List<PartitionValue> partition, boolean replaces) {
      Optional<TableName> table = references.tableOf(name);
      if (table.isEmpty()) {
        return;
      }
      PartitionSpec known = PartitionValue.constants(partition);
      // A partition that is coarser than the period, as its month, is shared as a whole table is.
      boolean dated = DateParts.in(known.values().values()) >= DateParts.in(List.of(period.key()));
      Access.Kind undated =
          known.values().size() < partition.size() ? Access.Kind.ANY_PARTITION : Access.Kind.WHOLE;
      writes.add(new Access.Write(table.get(), dated ? Access.Kind.PARTITION : undated, known));
      if (replaces) {
        emptied.add(table.get());
      } else if (!emptied.contains(table.get())) {
        effects.appends().add(table.get());
      }
    }
  }
}
