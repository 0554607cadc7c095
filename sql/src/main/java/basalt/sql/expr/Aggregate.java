package basalt.sql.expr;

import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.List;
import java.util.Optional;

/**
 * An aggregate of the rows of a group or window. Those operators compute it, not an evaluator.
 *
 * @param rank if present, it sees only the values from this rank on, counted from 1 at the least.
 *     The expression's one column is the number of values.
 */
public record Aggregate(
    Accumulator accumulator, Expr argument, boolean distinct, Optional<Expr> rank) implements Expr {

  public static Aggregate of(Accumulator accumulator, Expr argument) {
    return new Aggregate(accumulator, argument, false, Optional.empty());
  }

  public static Aggregate valueAt(Expr rank, Expr argument) {
    return new Aggregate(Accumulator.MIN, argument, true, Optional.of(rank));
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
    return new Aggregate(accumulator, operands.get(0), distinct, rank);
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
