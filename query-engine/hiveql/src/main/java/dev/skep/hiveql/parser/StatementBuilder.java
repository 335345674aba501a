package dev.skep.hiveql.parser;

import dev.skep.hiveql.HiveQlException;
import dev.skep.hiveql.HiveQlException.Code;
import dev.skep.hiveql.Position;
import dev.skep.hiveql.grammar.HiveQlParser.AlterDatabaseContext;
import dev.skep.hiveql.grammar.HiveQlParser.AnalyzeContext;
import dev.skep.hiveql.grammar.HiveQlParser.CreateDatabaseContext;
import dev.skep.hiveql.grammar.HiveQlParser.CreateFunctionContext;
import dev.skep.hiveql.grammar.HiveQlParser.CreateMacroContext;
import dev.skep.hiveql.grammar.HiveQlParser.CreateTableContext;
import dev.skep.hiveql.grammar.HiveQlParser.CreateViewContext;
import dev.skep.hiveql.grammar.HiveQlParser.DataStatementContext;
import dev.skep.hiveql.grammar.HiveQlParser.DefinitionContext;
import dev.skep.hiveql.grammar.HiveQlParser.DirectoryTargetContext;
import dev.skep.hiveql.grammar.HiveQlParser.DropDatabaseContext;
import dev.skep.hiveql.grammar.HiveQlParser.DropFunctionContext;
import dev.skep.hiveql.grammar.HiveQlParser.DropMacroContext;
import dev.skep.hiveql.grammar.HiveQlParser.DropTableContext;
import dev.skep.hiveql.grammar.HiveQlParser.ExplainableContext;
import dev.skep.hiveql.grammar.HiveQlParser.InsertBranchContext;
import dev.skep.hiveql.grammar.HiveQlParser.InsertTargetContext;
import dev.skep.hiveql.grammar.HiveQlParser.LoadContext;
import dev.skep.hiveql.grammar.HiveQlParser.RepairContext;
import dev.skep.hiveql.grammar.HiveQlParser.ResourceContext;
import dev.skep.hiveql.grammar.HiveQlParser.StatementContext;
import dev.skep.hiveql.grammar.HiveQlParser.TableTargetContext;
import dev.skep.hiveql.grammar.HiveQlParser.TruncateContext;
import dev.skep.hiveql.grammar.HiveQlParser.UseContext;
import dev.skep.hiveql.tree.Insert;
import dev.skep.hiveql.tree.Query;
import dev.skep.hiveql.tree.Relation;
import dev.skep.hiveql.tree.Select;
import dev.skep.hiveql.tree.Statement;
import dev.skep.hiveql.tree.Statement.AlterDatabase;
import dev.skep.hiveql.tree.Statement.Analyze;
import dev.skep.hiveql.tree.Statement.CreateDatabase;
import dev.skep.hiveql.tree.Statement.CreateFunction;
import dev.skep.hiveql.tree.Statement.CreateMacro;
import dev.skep.hiveql.tree.Statement.CreateView;
import dev.skep.hiveql.tree.Statement.DropDatabase;
import dev.skep.hiveql.tree.Statement.DropFunction;
import dev.skep.hiveql.tree.Statement.DropMacro;
import dev.skep.hiveql.tree.Statement.DropTable;
import dev.skep.hiveql.tree.Statement.Explain;
import dev.skep.hiveql.tree.Statement.Load;
import dev.skep.hiveql.tree.Statement.QueryStatement;
import dev.skep.hiveql.tree.Statement.ReloadFunctions;
import dev.skep.hiveql.tree.Statement.Repair;
import dev.skep.hiveql.tree.Statement.Resource;
import dev.skep.hiveql.tree.Statement.Truncate;
import dev.skep.hiveql.tree.Statement.Use;
import java.util.List;

/** Builds statements. */
final class StatementBuilder {
  private final ParsedText source;
  private final QueryBuilder queries;
  private final TableBuilder tables;

  StatementBuilder(ParsedText source) {
    this.source = source;
    this.queries = new QueryBuilder(source);
    this.tables = new TableBuilder(source, queries);
  }

  Statement statement(StatementContext context) {
    Statement statement = explainable(context.explainable());
    return context.EXPLAIN() == null
        ? statement
        : new Explain(
            source.at(context), ParsedText.each(context.modes, ParsedText::lower), statement);
  }

  private Statement explainable(ExplainableContext context) {
    if (context.dataStatement() != null) {
      return dataStatement(context.dataStatement());
    } else if (context.rowChange() != null) {
      return new RowChangeBuilder(source, queries).change(context.rowChange());
    } else if (context.alterTable() != null) {
      return new AlterBuilder(source, queries, tables).alter(context.alterTable());
    } else if (context.show() != null) {
      return new ShowBuilder(source, queries, tables).show(context.show());
    }
    return definition(context.definition());
  }

  private Statement dataStatement(DataStatementContext context) {
    Position position = source.at(context);
    List<Query.NamedQuery> with = queries.with(context.outer);
    if (context.insertTarget() != null) {
      Query query =
          queries.query(
              source.at(context.queryBody()), queries.with(context.inner), context.queryBody());
      InsertTargetContext target = context.insertTarget();
      Insert.Branch branch = new Insert.Branch(source.at(target), target(target), query);
      return new Insert(position, with, List.of(branch));
    } else if (context.queryBody() != null) {
      return new QueryStatement(position, queries.query(position, with, context.queryBody()));
    }
    Relation from = queries.relations().from(context.from());
    if (context.select() != null) {
      Select select = queries.select(context.select(), from, context.selectClauses());
      return new QueryStatement(
          position, new Query(position, with, select, queries.ordering(context.ordering())));
    }
    return new Insert(
        position, with, ParsedText.each(context.insertBranch(), branch -> branch(from, branch)));
  }

  private Insert.Branch branch(Relation from, InsertBranchContext context) {
    Relation rows = queries.relations().withViews(from, context.lateralView());
    Select select = queries.select(context.select(), rows, context.selectClauses());
    return new Insert.Branch(
        source.at(context),
        target(context.insertTarget()),
        new Query(select.position(), List.of(), select, queries.ordering(context.ordering())));
  }

  private Insert.Target target(InsertTargetContext context) {
    if (context instanceof TableTargetContext table) {
      return new Insert.TableTarget(
          source.at(table),
          source.qualifiedName(table.qualifiedName()),
          table.OVERWRITE() != null,
          tables.partition(table.partitionSpec()),
          table.ifNotExists() != null,
          source.identifiers(table.identifierList()));
    }
    DirectoryTargetContext directory = (DirectoryTargetContext) context;
    return new Insert.DirectoryTarget(
        source.at(directory),
        directory.LOCAL() != null,
        ParsedText.string(directory.STRING()),
        tables.rowFormat(directory.rowFormat()),
        tables.storedAs(directory.storedAs()));
  }

  private Statement definition(DefinitionContext context) {
    Position position = source.at(context);
    if (context instanceof CreateTableContext create) {
      return tables.createTable(create);
    } else if (context instanceof UseContext use) {
      return new Use(position, source.identifier(use.identifier()));
    } else if (context instanceof CreateDatabaseContext create) {
      if (create.managed != null) {
        throw new HiveQlException(
            Code.UNSUPPORTED,
            source.at(create.MANAGEDLOCATION().getSymbol()),
            "MANAGEDLOCATION is not supported. Use LOCATION.");
      }
      return new CreateDatabase(
          position,
          source.identifier(create.identifier()),
          create.ifNotExists() != null,
          TableBuilder.comment(create.comment()),
          TableBuilder.location(create.location()),
          TableBuilder.properties(create.properties()));
    } else if (context instanceof AlterDatabaseContext alter) {
      return new AlterDatabase(
          position,
          source.identifier(alter.identifier()),
          TableBuilder.properties(alter.properties()),
          TableBuilder.location(alter.location()));
    } else if (context instanceof DropDatabaseContext drop) {
      return new DropDatabase(
          position,
          source.identifier(drop.identifier()),
          drop.ifExists() != null,
          drop.CASCADE() != null);
    } else if (context instanceof CreateViewContext create) {
      return createView(create);
    } else if (context instanceof DropTableContext drop) {
      return new DropTable(
          position,
          source.qualifiedName(drop.qualifiedName()),
          drop.VIEW() != null,
          drop.ifExists() != null);
    } else if (context instanceof TruncateContext truncate) {
      return new Truncate(
          position,
          source.qualifiedName(truncate.qualifiedName()),
          tables.partition(truncate.partitionSpec()),
          truncate.FORCE() != null);
    } else if (context instanceof RepairContext repair) {
      return new Repair(
          position,
          source.qualifiedName(repair.qualifiedName()),
          repair.REPAIR() != null,
          repair.DROP() == null,
          repair.DROP() != null || repair.SYNC() != null);
    } else if (context instanceof AnalyzeContext analyze) {
      return new Analyze(
          position,
          source.qualifiedName(analyze.qualifiedName()),
          tables.partition(analyze.partitionSpec()),
          source.identifiers(analyze.identifier()));
    } else if (context instanceof LoadContext load) {
      return new Load(
          position,
          load.LOCAL() != null,
          ParsedText.string(load.STRING()),
          load.OVERWRITE() != null,
          source.qualifiedName(load.qualifiedName()),
          tables.partition(load.partitionSpec()));
    }
    return functionStatement(context);
  }

  private Statement createView(CreateViewContext context) {
    if (context.REPLACE() != null && context.ifNotExists() != null) {
      throw source.error(
          context.ifNotExists().getStart(), "OR REPLACE and IF NOT EXISTS cannot be combined.");
    }
    CreateView.Mode mode =
        context.REPLACE() != null
            ? CreateView.Mode.OR_REPLACE
            : context.ifNotExists() != null
                ? CreateView.Mode.IF_NOT_EXISTS
                : CreateView.Mode.CREATE;
    return new CreateView(
        source.at(context),
        source.qualifiedName(context.qualifiedName()),
        mode,
        ParsedText.each(
            context.viewColumn(),
            column ->
                new CreateView.ViewColumn(
                    source.identifier(column.identifier()),
                    TableBuilder.comment(column.comment()))),
        TableBuilder.comment(context.comment()),
        TableBuilder.properties(context.properties()),
        source.identifiers(context.identifierList()),
        queries.query(context.query()),
        source.textOf(context.query()));
  }

  private Statement functionStatement(DefinitionContext context) {
    Position position = source.at(context);
    if (context instanceof CreateFunctionContext create) {
      return new CreateFunction(
          position,
          source.qualifiedName(create.qualifiedName()).toString(),
          create.TEMPORARY() != null,
          ParsedText.string(create.STRING()),
          ParsedText.each(create.resource(), this::resource));
    } else if (context instanceof DropFunctionContext drop) {
      return new DropFunction(
          position,
          source.qualifiedName(drop.qualifiedName()).toString(),
          drop.TEMPORARY() != null,
          drop.ifExists() != null);
    } else if (context instanceof CreateMacroContext create) {
      return new CreateMacro(
          position,
          source.name(create.identifier()),
          ParsedText.each(create.column(), tables::column),
          queries.expressions().expression(create.expression()));
    } else if (context instanceof DropMacroContext drop) {
      return new DropMacro(position, source.name(drop.identifier()), drop.ifExists() != null);
    }
    return new ReloadFunctions(position);
  }

  private Resource resource(ResourceContext context) {
    for (Resource.Kind kind : Resource.Kind.values()) {
      if (kind.name().equalsIgnoreCase(context.kind.getText())) {
        return new Resource(kind, ParsedText.string(context.STRING()));
      }
    }
    throw source.error(context.kind, "Expected JAR, FILE or ARCHIVE.");
  }
}
