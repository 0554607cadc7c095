package basalt.sql.exec;

import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A window function. A {@link WindowPlan} computes it, not an evaluator.
 *
 * @param arguments for AGGREGATE, one for the accumulator; for LAG and LEAD, a value, a distance
 *     and a default
 */
public record WindowCall(
    Kind kind,
    Accumulator accumulator,
    List<Expr> arguments,
    Window window,
    Frame frame,
    SqlType type)
    implements Expr {
  /** The functions. */
  public enum Kind {
    AGGREGATE,
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE,
    LAG,
    LEAD,
    FIRST_VALUE,
    LAST_VALUE,
    NTH_VALUE
  }

  /** PARTITION BY and ORDER BY. */
  public record Window(List<Expr> partition, List<Ordering> order) {}

  /**
   * The rows around the current one that a function sees. An edge is a signed distance from it, in
   * rows or in the value of the order; NULL is unbounded.
   */
  public record Frame(boolean countsRows, Value start, Value end) {
    public static final Frame UP_TO_PEERS = new Frame(false, Value.NULL, Value.of(0));
  }

  public static WindowCall rowNumber(Window window) {
    return new WindowCall(
        Kind.ROW_NUMBER, Accumulator.COUNT, List.of(), window, Frame.UP_TO_PEERS, SqlType.BIGINT);
  }

  @Override
  public List<Expr> operands() {
    return Stream.of(arguments, window.partition(), Ordering.keys(window.order()))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public Expr withOperands(List<Expr> operands) {
    int orderStart = arguments.size() + window.partition().size();
    Iterator<Expr> keys = operands.listIterator(orderStart);
    return new WindowCall(
        kind,
        accumulator,
        operands.subList(0, arguments.size()),
        new Window(
            operands.subList(arguments.size(), orderStart),
            Ordering.map(window.order(), key -> keys.next())),
        frame,
        type);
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
    return (kind == Kind.AGGREGATE ? accumulator : kind) + "(" + Expr.list(arguments) + ") OVER";
  }
}
