package dev.skep.embedded;

import dev.skep.embedded.session.HiveSettings;
import dev.skep.embedded.session.SessionState;
import dev.skep.embedded.statement.SettingStatements;
import dev.skep.embedded.write.WriteStatements;
import dev.skep.engine.RowSink;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.SqlText;
import dev.skep.hiveql.parser.Scripts;
import dev.skep.hiveql.parser.SqlParser;
import dev.skep.hiveql.parser.Variables;
import dev.skep.hiveql.plan.QueryPlan;
import dev.skep.hiveql.tree.AlterTable;
import dev.skep.hiveql.tree.ColumnDefinition;
import dev.skep.hiveql.tree.CreateTable;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.Query;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.Show;
import dev.skep.hiveql.tree.Statement;
import dev.skep.placeholder.SecretDefinitions;
import java.util.List;

/** Runs a statement: substitutes its variables, parses it, and calls the class for its kind. */
record StatementRunner(StatementWiring wiring, SessionState session) {
  StatementRunner(StatementWiring wiring) {
    this(wiring, wiring.session());
  }

  /** A statement's text with the session's variables substituted. */
  static SqlText substituted(SessionState session, SqlText text) {
    return text.text().contains("${") && session.get(HiveSettings.SUBSTITUTE_VARIABLES)
        ? Variables.substitute(text, session.variableLookup())
        : text;
  }

  /** Analyzes a query that a task gives. */
  QueryPlan plan(SqlText query) {
    SqlText text = substituted(session, query);
    Query parsed = new SqlParser(session.dialect()).query(text);
    if (session.get(HiveSettings.SUBSTITUTE_VARIABLES)) {
      Variables.checkOutput(text, parsed);
    }
    return wiring.analyzer().query(parsed);
  }

  /** As {@link WriteStatements#insertIfAlike}. A statement that is declined prints no warning. */
  boolean insertIfAlike(SqlText written, Runnable starting) {
    SqlText text = substituted(session, written);
    Statement statement = new SqlParser(session.dialect()).statement(text);
    Runnable accepted =
        () -> {
          starting.run();
          checkVariables(text, statement);
        };
    return statement instanceof Insert insert
        && wiring.writeStatements().insertIfAlike(insert, accepted);
  }

  private void checkVariables(SqlText text, Statement statement) {
    if (session.get(HiveSettings.SUBSTITUTE_VARIABLES)) {
      Variables.checkUnset(text, statement, wiring.messages());
    }
  }

  /** Runs one statement of a script, as it is written. */
  void run(SqlText written, RowSink results) {
    SqlText text = substituted(session, written);
    // A variable may hold nothing, or several statements.
    for (SqlText part :
        text.text().equals(written.text()) || Scripts.argumentOf("set", text).isPresent()
            ? List.of(text)
            : Scripts.split(text)) {
      Statement statement = new SqlParser(session.dialect()).statement(part);
      checkVariables(part, statement);
      SecretDefinitions.check(part, statement, wiring.secrets());
      run(statement, results);
    }
  }

  private void run(Statement statement, RowSink results) {
    if (statement instanceof Statement.QueryStatement query) {
      wiring.queries().select(wiring.analyzer().query(query.query()), results);
    } else if (statement instanceof Insert insert) {
      wiring.writeStatements().insert(insert);
    } else if (statement instanceof RowChange change) {
      wiring.rowChanges().run(change);
    } else if (statement instanceof Statement.Load load) {
      wiring.writes().run(List.of(wiring.fileLoad(load)));
    } else if (statement instanceof Statement.Explain explain) {
      wiring.explainStatement(results).run(explain);
    } else if (statement instanceof Show show) {
      wiring.showStatements(results).run(show);
    } else if (!runOnSession(statement, results) && !runOnFunctions(statement, results)) {
      define(statement, results);
    }
  }

  private boolean runOnSession(Statement statement, RowSink results) {
    if (statement instanceof Statement.SetValue set) {
      new SettingStatements(session).set(set);
    } else if (statement instanceof Statement.ShowSettings show) {
      new SettingStatements(session).show(show, results);
    } else if (statement instanceof Statement.Reset reset) {
      new SettingStatements(session).reset(reset);
    } else if (statement instanceof Statement.Use use) {
      session.use(wiring.lookup().database(use.database()).name());
    } else {
      return false;
    }
    return true;
  }

  private boolean runOnFunctions(Statement statement, RowSink results) {
    if (statement instanceof Statement.CreateFunction create) {
      wiring.functionStatements().create(create);
    } else if (statement instanceof Statement.DropFunction drop) {
      wiring.functionStatements().drop(drop);
    } else if (statement instanceof Statement.ResourceCommand command) {
      wiring.functionStatements().resources(command, results);
    } else if (statement instanceof Statement.CreateMacro create) {
      var parameters = create.parameters().stream().map(ColumnDefinition::column).toList();
      wiring.analyzer().expression(create.body(), parameters);
      session.macros().put(create.name(), create);
    } else if (statement instanceof Statement.DropMacro drop) {
      if (session.macros().remove(drop.name()) == null
          && wiring.lookup().mustExist(drop.ifExists())) {
        throw drop.error(Code.NOT_FOUND, "There is no macro " + drop.name() + ".");
      }
    } else {
      // Functions are read from the catalog at each use, so there is nothing to reload.
      return statement instanceof Statement.ReloadFunctions;
    }
    return true;
  }

  private void define(Statement statement, RowSink results) {
    if (statement instanceof CreateTable create) {
      wiring.tableCreation().create(create);
    } else if (statement instanceof Statement.CreateView create) {
      wiring.viewCreation().create(create);
    } else if (statement instanceof AlterTable alter) {
      wiring.tableAlteration(alter).run();
    } else if (statement instanceof Statement.DropTable drop) {
      wiring.tableUpkeep().drop(drop);
    } else if (statement instanceof Statement.Truncate truncate) {
      wiring.tableUpkeep().truncate(truncate);
    } else if (statement instanceof Statement.Repair repair) {
      wiring.partitionRepair().run(repair, results);
    } else if (statement instanceof Statement.Analyze analyze) {
      wiring.tableUpkeep().analyze(analyze);
    } else if (statement instanceof Statement.CreateDatabase create) {
      wiring.databaseStatements().create(create);
    } else if (statement instanceof Statement.AlterDatabase alter) {
      wiring.databaseStatements().alter(alter);
    } else {
      wiring.databaseStatements().drop((Statement.DropDatabase) statement);
    }
  }
}
