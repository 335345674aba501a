package dev.skep.cluster.statement;

import dev.skep.cluster.metastore.Metastore;
import dev.skep.cluster.metastore.StoredTable;
import dev.skep.cluster.publish.StagedDefinition;
import dev.skep.cluster.publish.StagedDefinition.Creation;
import dev.skep.cluster.publish.StagedTable;
import dev.skep.cluster.publish.TransactionTables;
import dev.skep.cluster.rewrite.Rewrite;
import dev.skep.cluster.session.ClusterSession;
import dev.skep.cluster.session.FigureTotals;
import dev.skep.cluster.session.ScratchTables;
import dev.skep.engine.RowSink;
import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Quoting;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.TableName;
import dev.skep.hiveql.parser.Syntax;
import dev.skep.hiveql.tree.AlterTable;
import dev.skep.hiveql.tree.CreateTable;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.QualifiedName;
import dev.skep.hiveql.tree.Statement;
import dev.skep.place.Targets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Defers DROP TABLE, RENAME, CREATE TABLE AS, and the CREATE of a dropped table, until the commit.
 * Until then a scratch table with the same definition, the model, stands for the new table.
 *
 * @param enabled false outside a task, where each statement commits by itself
 * @param publish publishes all that is staged, ahead of the commit
 */
record DefinitionStager(
    ClusterSession session,
    Metastore metastore,
    TransactionTables tables,
    ScratchTables scratch,
    FigureTotals totals,
    boolean enabled,
    Runnable publish) {

  /** Returns false for a statement that is left to the caller. */
  boolean hold(Rewrite rewrite, Delivery delivery) {
    Statement statement = rewrite.statement();
    if (!enabled || new ClusterTemporaryTables(session, rewrite).isSubject()) {
      return false;
    } else if (statement instanceof Statement.DropTable drop && !drop.view()) {
      return tables.renames().involves(resolved(drop.name()))
          ? dropRenamed(drop, rewrite, delivery)
          : drop(drop, rewrite, delivery);
    } else if (statement instanceof AlterTable alter
        && alter.change() instanceof AlterTable.Rename rename) {
      return !alter.view() && rename(alter.name(), rename.to(), rewrite);
    }
    return statement instanceof CreateTable create && create(create, rewrite, delivery);
  }

  /**
   * Whether a statement needs a table that is staged here, in a way that its model cannot serve.
   */
  boolean mustBePublishedFor(Statement statement, SqlText text) {
    if (mayUseDoomedFolder(statement)) {
      return true;
    } else if (statement instanceof CreateTable create) {
      return (!create.temporary()
              && tables.renames().involves(resolved(create.name()))
              && !(create.ifNotExists() && metastore.table(resolved(create.name())).isPresent()))
          || (create.like() != null && heldBack().contains(resolved(create.like())));
    } else if (statement instanceof Insert insert) {
      for (Insert.Branch branch : insert.branches()) {
        if (branch.target() instanceof Insert.TableTarget target
            && tables.isDropped(resolved(target.table()))
            && !session.temporary().containsKey(resolved(target.table()))) {
          throw target.error(
              Code.TABLE_NOT_FOUND, "The table " + resolved(target.table()) + " has been dropped.");
        }
      }
      return false;
    }
    return !(statement instanceof Statement.QueryStatement
            || statement instanceof Statement.Use
            || statement instanceof Statement.CreateDatabase
            || statement instanceof AlterTable
            || (statement instanceof Statement.DropTable drop && !drop.view()))
        && isNamedIn(text.text());
  }

  /**
   * Whether it names a folder, which a staged DROP or RENAME of another table may yet delete or
   * move.
   */
  private boolean mayUseDoomedFolder(Statement statement) {
    Map<TableName, StagedDefinition> others = new HashMap<>(tables.definitions());
    if (statement instanceof CreateTable create) {
      others.remove(resolved(create.name()));
    }
    return !Targets.locationsIn(statement).isEmpty()
        && (!tables.renames().isEmpty()
            || others.values().stream()
                .anyMatch(other -> !other.drop().isEmpty() && !other.leavesFiles()));
  }

  /** Whether a query that Skep cannot parse may read a table that is staged here. */
  boolean isReadBy(Rewrite opaque) {
    String text = opaque.text();
    return isNamedIn(
        opaque.statement() instanceof CreateTable create
            ? text.substring(opaque.find(create.name(), "QualifiedName").end())
            : text);
  }

  /** The names that stand for something else here than on the cluster. */
  private List<TableName> heldBack() {
    return Stream.concat(
            tables.definitions().keySet().stream(), metastore.aliases().keySet().stream())
        .toList();
  }

  private boolean isNamedIn(String text) {
    return heldBack().stream()
        .anyMatch(
            name ->
                Pattern.compile("(?i)\\b" + Pattern.quote(name.table()) + "\\b")
                    .matcher(text)
                    .find());
  }

  private boolean rename(QualifiedName source, QualifiedName target, Rewrite rewrite) {
    TableName from = resolved(source);
    TableName to = resolved(target);
    StoredTable table =
        metastore
            .table(from)
            .orElseThrow(
                () ->
                    new HiveQlException(
                        Code.TABLE_NOT_FOUND,
                        rewrite.positionOf(source),
                        "There is no table " + from + "."));
    boolean moves = !from.database().equals(to.database());
    if (table.view() || (moves && session.flavor().needsTranslation())) {
      return false;
    } else if (metastore.table(to).isPresent()) {
      throw existsAlready(target, rewrite);
    } else if (moves) {
      // A missing database must fail now, and not after the commit has dropped a table.
      session.connection().run("DESCRIBE DATABASE " + Quoting.name(to.database()));
    }
    tables.rename(from, to, table);
    return true;
  }

  private boolean dropRenamed(Statement.DropTable drop, Rewrite rewrite, Delivery delivery) {
    TableName name = resolved(drop.name());
    Optional<StoredTable> table = metastore.table(name);
    if (table.flatMap(found -> tables.modelOf(found.name())).isPresent()) {
      // A model does not show whether the table's own folder must be emptied.
      publish.run();
      return false;
    } else if (table.isPresent()) {
      tables.renames().drop(name, statementsOf(drop, rewrite, delivery));
    }
    return true;
  }

  private List<String> statementsOf(Statement.DropTable drop, Rewrite rewrite, Delivery delivery) {
    List<String> statements = new ArrayList<>();
    rewrite.replace(rewrite.find(drop.name(), "QualifiedName"), resolved(drop.name()).sql());
    delivery.send(statements::add);
    return statements;
  }

  private HiveQlException existsAlready(QualifiedName name, Rewrite rewrite) {
    return new HiveQlException(
        Code.INVALID, rewrite.positionOf(name), "The table " + resolved(name) + " exists already.");
  }

  private boolean drop(Statement.DropTable drop, Rewrite rewrite, Delivery delivery) {
    TableName name = resolved(drop.name());
    StagedDefinition earlier = tables.definitions().get(name);
    Optional<StoredTable> table = metastore.table(name);
    List<String> statements = new ArrayList<>();
    if (earlier != null) {
      statements.addAll(earlier.drop());
    } else if (table.isEmpty()
        || table.get().view()
        || session.definitions().views().contains(name.table())) {
      return false;
    } else {
      if (table.get().outlivesDrop() && tables.isStaged(name)) {
        // The rows that were written stay in its folder.
        publish.run();
      }
      statements.addAll(statementsOf(drop, rewrite, delivery));
    }
    boolean leavesFiles =
        earlier == null ? table.orElseThrow().outlivesDrop() : earlier.leavesFiles();
    if (earlier != null && earlier.creation().filter(Creation::external).isPresent()) {
      publish.run();
      return false;
    }
    tables.define(
        name,
        new StagedDefinition(
            statements, leavesFiles, Optional.empty(), session.settings().snapshot()));
    return true;
  }

  private boolean create(CreateTable create, Rewrite rewrite, Delivery delivery) {
    TableName name = resolved(create.name());
    StagedDefinition earlier = tables.definitions().get(name);
    if (tables.modelOf(name).isPresent() || tables.renames().involves(name)) {
      if (!create.ifNotExists()) {
        throw existsAlready(create.name(), rewrite);
      }
      return true;
    } else if (earlier == null && (create.query() == null || metastore.table(name).isPresent())) {
      return false;
    }
    boolean leavesFiles = earlier != null && earlier.leavesFiles();
    if (!canModel(create, leavesFiles)) {
      if (earlier != null) {
        publish.run();
      }
      session.warn(
          session.connection().place()
              + "Skep cannot stage the table "
              + name
              + ", so a failed check will not hold its definition back.");
      return false;
    }
    Creation creation = model(create, rewrite, delivery);
    tables.define(
        name,
        new StagedDefinition(
            earlier == null ? List.of() : earlier.drop(),
            leavesFiles,
            Optional.of(creation),
            session.settings().snapshot()));
    if (create.query() != null) {
      StoredTable table = metastore.table(name).orElseThrow();
      StagedTable.Batch rows =
          new StagedTable.Batch(
              creation.model(),
              table.partitionColumns(),
              metastore.count(creation.model().sql(), table.partitionColumns()));
      tables.stage(table, session.settings().snapshot()).write(rows, true);
    }
    return true;
  }

  /** {@code leavesFiles} is whether the files of the dropped table stay where they are. */
  private boolean canModel(CreateTable create, boolean leavesFiles) {
    boolean mayStartWithRows =
        create.query() == null
            && create.partitionColumns().isEmpty()
            && (leavesFiles || create.location() != null);
    // Spark is told the folder of such a table, which the model must not share.
    boolean namesOwnFolder =
        create.external() && create.location() == null && session.flavor().needsTranslation();
    boolean losesLines =
        create.query() != null
            && create.properties().keySet().stream().anyMatch(key -> key.startsWith("skip."));
    boolean likeTemporary =
        create.like() != null && session.temporary().containsKey(resolved(create.like()));
    return !mayStartWithRows && !namesOwnFolder && !losesLines && !likeTemporary;
  }

  /** Runs the statement on a scratch table, which has no folder of the user's. */
  private Creation model(CreateTable create, Rewrite rewrite, Delivery delivery) {
    TableName model = scratch.newStoredTable();
    String folder = model.table() + "#folder";
    String query = model.table() + "#query";
    Syntax syntax = rewrite.find(create, "CreateTable");
    rewrite.replace(rewrite.find(create.name(), "QualifiedName"), model.sql());
    if (create.like() != null) {
      rewrite.replace(rewrite.find(create.like(), "QualifiedName"), resolved(create.like()).sql());
    }
    delivery.redirectScans(true);
    mark(rewrite, syntax.first("EXTERNAL"), folder);
    mark(rewrite, syntax.first("Location"), folder);
    mark(rewrite, syntax.first("Query"), query);
    List<String> sent = new ArrayList<>();
    delivery.send(
        sql -> {
          sent.add(sql);
          session
              .connection()
              .run(between(sql, folder, "").replace(query, ""), RowSink.DISCARD, totals);
        });
    String real =
        sent.get(0).replace(folder, "").replace(model.sql(), resolved(create.name()).sql());
    String rows = "SELECT * FROM " + model.sql();
    // Translation makes two statements of it, the first without the query.
    return new Creation(
        model,
        create.external(),
        create.query() != null,
        between(real, query, rows + " WHERE 1 = 0"),
        real.contains(query) ? Optional.of(between(real, query, rows)) : Optional.empty());
  }

  private static void mark(Rewrite rewrite, Optional<Syntax> part, String mark) {
    part.ifPresent(syntax -> rewrite.edit(syntax, text -> mark + text + mark));
  }

  /** Replaces each stretch that {@link #mark} has marked. */
  private static String between(String sql, String mark, String replacement) {
    String[] parts = sql.split(Pattern.quote(mark), -1);
    for (int i = 1; i < parts.length; i += 2) {
      parts[i] = replacement;
    }
    return String.join(" ", parts);
  }

  private TableName resolved(QualifiedName name) {
    return name.resolve(session.database());
  }
}
