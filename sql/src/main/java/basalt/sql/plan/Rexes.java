package basalt.sql.plan;

import basalt.sql.expr.Arithmetic;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Conversion;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Guards;
import basalt.sql.expr.Logic;
import basalt.sql.expr.ScalarFunction;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Expressions as Calcite's rules see them. Its types and arithmetic are not Phoenix's, so it is
 * told only which columns an expression reads, and whether a NULL in one makes it NULL.
 */
final class Rexes {
  private static final RelDataTypeFactory TYPES = new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT);
  private static final RelDataType TRUTH = nullable(SqlTypeName.BOOLEAN);
  static final RelDataType ANY = nullable(SqlTypeName.ANY);
  static final RexBuilder BUILDER = new RexBuilder(TYPES);

  private Rexes() {}

  private static RelDataType nullable(SqlTypeName name) {
    return TYPES.createTypeWithNullability(TYPES.createSqlType(name), true);
  }

  static RelDataType rowType(int width) {
    return TYPES.createStructType(
        Collections.nCopies(width, ANY), IntStream.range(0, width).mapToObj(i -> "$" + i).toList());
  }

  static RexNode value(Expr expression) {
    return expression instanceof Expr.Column column
        ? new RexInputRef(column.index(), ANY)
        : opaque(expression, ANY);
  }

  static RexNode condition(Expr expression) {
    return RexUtil.composeConjunction(
        BUILDER, Logic.AND.split(expression).stream().map(part -> opaque(part, TRUTH)).toList());
  }

  /** Takes out of each OR the terms that all its branches have, so that a join can use them. */
  static Expr pullCommonTerms(Expr condition) {
    return Logic.all(
        Logic.AND.split(condition).stream()
            .map(
                part ->
                    part.is(Logic.OR) && Guards.needsNone(part)
                        ? toExpr(RexUtil.pullFactors(BUILDER, connected(part)))
                        : part)
            .toList());
  }

  private static RexNode connected(Expr condition) {
    return condition.is(Logic.AND) || condition.is(Logic.OR)
        ? BUILDER.makeCall(
            TRUTH,
            condition.is(Logic.AND) ? SqlStdOperatorTable.AND : SqlStdOperatorTable.OR,
            condition.operands().stream().map(Rexes::connected).toList())
        : opaque(condition, TRUTH);
  }

  /** Each use of a column is an operand, so that Calcite can tell how much a merge would repeat. */
  private static RexNode opaque(Expr expression, RelDataType type) {
    List<RexNode> operands = new ArrayList<>();
    Expr template =
        expression.mapColumns(
            column -> {
              operands.add(value(column));
              return column.at(operands.size() - 1);
            });
    return BUILDER.makeCall(type, new Opaque(template), operands);
  }

  /** The columns of the result have their positions, but no types or names. */
  static Expr toExpr(RexNode node) {
    if (node instanceof RexInputRef input) {
      return column(input.getIndex());
    }
    if (!(node instanceof RexCall call)) {
      return new Expr.Constant(Value.of(node.isAlwaysTrue()), SqlType.BOOLEAN);
    }
    List<Expr> operands = call.getOperands().stream().map(Rexes::toExpr).toList();
    if (call.getOperator() instanceof Opaque opaque) {
      return opaque.template.mapColumns(column -> operands.get(column.index()));
    }
    if (call.isA(SqlKind.OR)) {
      return Logic.OR.join(operands);
    }
    if (!call.isA(SqlKind.AND)) {
      throw new IllegalStateException("A rule made " + call.getOperator());
    }
    return Logic.all(operands);
  }

  static Expr.Column column(int index) {
    return new Expr.Column(index, SqlType.NULL, "");
  }

  private static boolean passesNullOn(Expr expression) {
    boolean isStrict =
        expression instanceof Expr.Call call
            && (call.operation() instanceof Comparing
                || call.operation() instanceof Arithmetic
                || call.operation() instanceof Conversion
                || (call.operation() instanceof ScalarFunction function
                    && !function.takesNull()
                    && !function.isVolatile()));
    return isStrict
        ? expression.operands().stream().allMatch(Rexes::passesNullOn)
        : expression instanceof Expr.Column || expression.isInvariant();
  }

  private static final class Opaque extends SqlSpecialOperator {
    private final Expr template;
    private final int hash;

    Opaque(Expr template) {
      super("EXPRESSION", SqlKind.OTHER_FUNCTION);
      this.template = template;
      this.hash = template.hashCode();
    }

    @Override
    public Supplier<Strong.Policy> getStrongPolicyInference() {
      return () -> passesNullOn(template) ? Strong.Policy.ANY : Strong.Policy.AS_IS;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return this == other
          || (other instanceof Opaque opaque
              && template.equals(opaque.template)
              && !template.isVolatile());
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
