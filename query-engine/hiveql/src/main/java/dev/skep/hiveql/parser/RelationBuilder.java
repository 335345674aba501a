package dev.skep.hiveql.parser;

import dev.skep.hiveql.Position;
import dev.skep.hiveql.grammar.HiveQlParser.FromContext;
import dev.skep.hiveql.grammar.HiveQlParser.JoinContext;
import dev.skep.hiveql.grammar.HiveQlParser.JoinOperatorContext;
import dev.skep.hiveql.grammar.HiveQlParser.LateralViewContext;
import dev.skep.hiveql.grammar.HiveQlParser.NestedJoinContext;
import dev.skep.hiveql.grammar.HiveQlParser.RelationContext;
import dev.skep.hiveql.grammar.HiveQlParser.SampleContext;
import dev.skep.hiveql.grammar.HiveQlParser.SourceContext;
import dev.skep.hiveql.grammar.HiveQlParser.SubqueryContext;
import dev.skep.hiveql.grammar.HiveQlParser.TableContext;
import dev.skep.hiveql.tree.Identifier;
import dev.skep.hiveql.tree.Relation;
import dev.skep.hiveql.tree.Relation.Join;
import dev.skep.hiveql.tree.Relation.Sample;
import java.util.List;

/** Builds what stands in FROM. */
record RelationBuilder(ParsedText source, QueryBuilder queries, ExpressionBuilder expressions) {

  Relation from(FromContext context) {
    Relation result = joined(context.source());
    for (JoinContext join : context.join()) {
      result =
          new Join(
              source.at(join),
              kind(join.joinOperator()),
              result,
              joined(join.source()),
              expressions.optional(join.expression()),
              source.identifiers(join.identifierList()));
      result = withViews(result, join.lateralView());
    }
    return result;
  }

  Relation withViews(Relation relation, List<LateralViewContext> views) {
    Relation result = relation;
    for (LateralViewContext view : views) {
      List<Identifier> names = source.identifiers(view.identifier());
      result =
          new Relation.LateralView(
              source.at(view),
              result,
              view.OUTER() != null,
              expressions.calls().call(view.call()),
              names.get(0).name(),
              names.subList(1, names.size()));
    }
    return result;
  }

  private Relation joined(SourceContext context) {
    return withViews(relation(context.relation()), context.lateralView());
  }

  private static Join.Kind kind(JoinOperatorContext context) {
    if (context.SEMI() != null) {
      return Join.Kind.LEFT_SEMI;
    } else if (context.ANTI() != null) {
      return Join.Kind.LEFT_ANTI;
    }
    return switch (ParsedText.lower(context.getStart())) {
      case "left" -> Join.Kind.LEFT;
      case "right" -> Join.Kind.RIGHT;
      case "full" -> Join.Kind.FULL;
      case "cross" -> Join.Kind.CROSS;
      default -> Join.Kind.INNER;
    };
  }

  Relation relation(RelationContext context) {
    if (context instanceof TableContext table) {
      return new Relation.Table(
          source.at(table),
          source.qualifiedName(table.qualifiedName()),
          table.sample() == null ? null : sample(table.sample()),
          source.optionalName(table.identifier()));
    } else if (context instanceof SubqueryContext subquery) {
      return new Relation.Subquery(
          source.at(subquery),
          queries.query(subquery.query()),
          source.name(subquery.identifier()),
          source.identifiers(subquery.identifierList()));
    }
    return from(((NestedJoinContext) context).from());
  }

  private Sample sample(SampleContext context) {
    Position position = source.at(context);
    if (context.bucket != null) {
      return new Sample.Bucket(
          position,
          source.integer(context.bucket),
          source.integer(context.outOf),
          expressions.list(context.expressions()));
    } else if (context.ROWS() != null) {
      return new Sample.Rows(position, source.integer(context.amount));
    } else if (context.PERCENT() != null) {
      return new Sample.Percent(
          position, Double.parseDouble(expressions.number(context.amount).digits()));
    }
    String size = ParsedText.lower(context.bytes);
    int unit = "bkmg".indexOf(size.charAt(size.length() - 1));
    if (unit < 0) {
      throw source.error(
          context.bytes,
          "Expected BUCKET 1 OUT OF 4, 10 PERCENT, 10 ROWS, or a size such as 100M.");
    }
    return new Sample.Bytes(
        position,
        source.whole(context.bytes, size.substring(0, size.length() - 1), Integer.MAX_VALUE)
            << (10 * unit));
  }
}
