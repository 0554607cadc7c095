package basalt.sql.expr;

import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.List;

/** An aggregate of the rows of a group or window. Those operators compute it, not an evaluator. */
public record Aggregate(Accumulator accumulator, Expr argument, boolean distinct) implements Expr {

  public static Aggregate of(Accumulator accumulator, Expr argument) {
    return new Aggregate(accumulator, argument, false);
  }

  @Override
  public SqlType type() {
    return accumulator.resultType(argument.type());
  }

  @Override
  public List<Expr> operands() {
    return List.of(argument);
  }

  @Override
  public Aggregate withOperands(List<Expr> operands) {
    return new Aggregate(accumulator, operands.get(0), distinct);
  }

  /** Returns the aggregate that combines partial results, which are in this column. */
  public Aggregate combining(int column) {
    return of(accumulator.combiner(), new Expr.Column(column, type(), toString()));
  }

  @Override
  public boolean readsRows() {
    return true;
  }

  @Override
  public Evaluator compile(Environment environment) {
    throw SqlError.GROUPING.exception("%s is not allowed here.", this);
  }

  @Override
  public String toString() {
    return accumulator
        + "("
        + (distinct ? "DISTINCT " : "")
        + (argument.equals(Expr.Constant.TRUE) ? "1" : argument)
        + ")";
  }
}
