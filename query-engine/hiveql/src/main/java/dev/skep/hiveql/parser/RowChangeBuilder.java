package dev.skep.hiveql.parser;

import dev.skep.hiveql.Position;
import dev.skep.hiveql.grammar.HiveQlParser.AssignmentsContext;
import dev.skep.hiveql.grammar.HiveQlParser.DeleteRowsContext;
import dev.skep.hiveql.grammar.HiveQlParser.ExpressionContext;
import dev.skep.hiveql.grammar.HiveQlParser.MergeRowsContext;
import dev.skep.hiveql.grammar.HiveQlParser.QualifiedNameContext;
import dev.skep.hiveql.grammar.HiveQlParser.RowChangeContext;
import dev.skep.hiveql.grammar.HiveQlParser.UpdateRowsContext;
import dev.skep.hiveql.grammar.HiveQlParser.WhenMatchedContext;
import dev.skep.hiveql.grammar.HiveQlParser.WhenNotMatchedContext;
import dev.skep.hiveql.tree.Expression;
import dev.skep.hiveql.tree.Relation;
import dev.skep.hiveql.tree.RowChange;
import dev.skep.hiveql.tree.RowChange.Action;
import dev.skep.hiveql.tree.RowChange.Branch;
import dev.skep.hiveql.tree.RowChange.Verb;
import dev.skep.hiveql.tree.Select;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds UPDATE, DELETE and MERGE. */
record RowChangeBuilder(ParsedText source, QueryBuilder queries) {
  RowChange change(RowChangeContext context) {
    Position position = source.at(context);
    if (context instanceof UpdateRowsContext update) {
      Branch branch = update(position, null, update.assignments());
      return plain(Verb.UPDATE, update.qualifiedName(), update.expression(), branch);
    } else if (context instanceof DeleteRowsContext delete) {
      return plain(
          Verb.DELETE, delete.qualifiedName(), delete.expression(), delete(position, null));
    }
    return merge((MergeRowsContext) context);
  }

  private RowChange plain(
      Verb verb, QualifiedNameContext name, @Nullable ExpressionContext where, Branch branch) {
    Relation.Table target = table(name, null);
    Select rows = rows(branch.position(), target, queries.expressions().optional(where));
    return new RowChange(branch.position(), verb, target, rows, List.of(branch));
  }

  private RowChange merge(MergeRowsContext context) {
    List<Branch> branches = new ArrayList<>();
    for (WhenMatchedContext when : context.whenMatched()) {
      Expression condition = queries.expressions().optional(when.expression());
      Branch branch =
          when.DELETE() != null
              ? delete(source.at(when), condition)
              : update(source.at(when), condition, when.assignments());
      for (Branch earlier : branches) {
        if (earlier.action() == branch.action()) {
          throw branch.invalid(
              "MERGE takes one WHEN MATCHED with " + branch.action() + " at most.");
        } else if (earlier.condition() == null) {
          throw earlier.invalid("The first of two WHEN MATCHED needs a condition after AND.");
        }
      }
      branches.add(branch);
    }
    WhenNotMatchedContext insert = context.whenNotMatched();
    if (insert != null) {
      branches.add(
          new Branch(
              source.at(insert),
              Action.INSERT,
              queries.expressions().optional(insert.expression()),
              source.identifiers(insert.identifierList()),
              queries.expressions().list(insert.expressionList().expressions())));
    }
    Position position = source.at(context);
    Relation.Table target =
        table(context.qualifiedName(), source.optionalName(context.identifier()));
    Relation joined =
        new Relation.Join(
            source.at(context.USING().getSymbol()),
            insert == null ? Relation.Join.Kind.INNER : Relation.Join.Kind.RIGHT,
            target,
            queries.relations().relation(context.relation()),
            queries.expressions().expression(context.expression()),
            List.of());
    return new RowChange(
        position, Verb.MERGE, target, rows(position, joined, null), List.copyOf(branches));
  }

  private Branch update(Position position, @Nullable Expression condition, AssignmentsContext set) {
    return new Branch(
        position,
        Action.UPDATE,
        condition,
        ParsedText.each(set.assignment(), each -> source.identifier(each.identifier())),
        ParsedText.each(
            set.assignment(), each -> queries.expressions().expression(each.expression())));
  }

  private static Branch delete(Position position, @Nullable Expression condition) {
    return new Branch(position, Action.DELETE, condition, List.of(), List.of());
  }

  private Relation.Table table(QualifiedNameContext name, @Nullable String alias) {
    return new Relation.Table(source.at(name), source.qualifiedName(name), null, alias);
  }

  private static Select rows(Position position, Relation from, @Nullable Expression where) {
    return new Select(position, false, List.of(), null, from, where, null, null, List.of(), null);
  }
}
