package basalt.sql.expr;

import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** An immutable expression whose names and types are resolved. Its text is that of SQL. */
public interface Expr {

  SqlType type();

  default List<Expr> operands() {
    return List.of();
  }

  default Expr withOperands(List<Expr> operands) {
    return this;
  }

  /** Returns what computes it, for one thread. */
  Evaluator compile(Environment environment);

  /** Whether it is true of this expression or of any within it. */
  default boolean contains(Predicate<Expr> test) {
    if (test.test(this)) {
      return true;
    }
    for (Expr operand : operands()) {
      if (operand.contains(test)) {
        return true;
      }
    }
    return false;
  }

  default Expr mapOperands(UnaryOperator<Expr> change) {
    List<Expr> operands = operands();
    if (operands.isEmpty()) {
      return this;
    }
    List<Expr> changed = new ArrayList<>(operands.size());
    for (Expr operand : operands) {
      changed.add(change.apply(operand));
    }
    return withOperands(changed);
  }

  /** Puts other expressions in the place of its columns. */
  default Expr mapColumns(Function<Column, Expr> change) {
    return this instanceof Column column
        ? change.apply(column)
        : mapOperands(operand -> operand.mapColumns(change));
  }

  default void addColumnsTo(BitSet columns) {
    if (this instanceof Column column) {
      columns.set(column.index());
    }
    operands().forEach(operand -> operand.addColumnsTo(columns));
  }

  /** Whether this node may give another value each time, whatever its operands. */
  default boolean changesByItself() {
    return false;
  }

  default boolean isVolatile() {
    return contains(Expr::changesByItself);
  }

  /** Whether this node looks at the input, whatever its operands. */
  default boolean readsRows() {
    return this instanceof Column;
  }

  /** Whether it has one value for all rows of its input. */
  default boolean isInvariant() {
    return !contains(node -> node.readsRows() || node.changesByItself());
  }

  /** Whether it has one value in every statement. */
  default boolean isConstant() {
    return !contains(
        node ->
            !(node instanceof Constant || node instanceof Call)
                || node.changesByItself()
                || node.is(UserCall.USER_CALL));
  }

  /** Whether it takes a value from an enclosing query. */
  default boolean isCorrelated() {
    return contains(node -> node instanceof Slot slot && slot.correlated());
  }

  default boolean is(Operation operation) {
    return this instanceof Call call && call.operation().equals(operation);
  }

  static Expr of(long number) {
    return new Constant(
        Value.of(number), (int) number == number ? SqlType.INTEGER : SqlType.BIGINT);
  }

  static Expr of(String text) {
    return new Constant(Value.of(text), SqlType.VARCHAR);
  }

  static BitSet columnsOf(Collection<Expr> expressions) {
    BitSet columns = new BitSet();
    expressions.forEach(expression -> expression.addColumnsTo(columns));
    return columns;
  }

  static String list(Collection<?> items) {
    return items.stream().map(Object::toString).collect(Collectors.joining(", "));
  }

  /** A column of the input row. */
  record Column(int index, SqlType type, String name) implements Expr {
    public Column at(int newIndex) {
      return new Column(newIndex, type, name);
    }

    @Override
    public Evaluator compile(Environment environment) {
      return row -> row.get(index);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** A literal, or a value that has been worked out. */
  record Constant(Value value, SqlType type) implements Expr {
    public static final Expr TRUE = new Constant(Value.TRUE, SqlType.BOOLEAN);
    public static final Expr FALSE = new Constant(Value.FALSE, SqlType.BOOLEAN);
    public static final Expr NULL = new Constant(Value.NULL, SqlType.NULL);

    @Override
    public Evaluator compile(Environment environment) {
      return row -> value;
    }

    @Override
    public String toString() {
      return value.toString();
    }
  }

  /**
   * A value from outside the query: a parameter, the statement's time, or a column of an enclosing
   * query.
   *
   * @param correlated whether it can change during the statement
   */
  record Slot(int index, SqlType type, String name, boolean correlated) implements Expr {
    @Override
    public Evaluator compile(Environment environment) {
      return row -> environment.slot(index);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** An operator or function, applied. */
  record Call(Operation operation, List<Expr> operands, SqlType type) implements Expr {
    @Override
    public Expr withOperands(List<Expr> newOperands) {
      return new Call(operation, newOperands, type);
    }

    @Override
    public Evaluator compile(Environment environment) {
      Evaluator[] compiled = Evaluator.compile(operands, environment);
      return operation.compile(this, compiled, environment);
    }

    @Override
    public boolean changesByItself() {
      return operation.isVolatile();
    }

    public Expr operand(int position) {
      return operands.get(position);
    }

    @Override
    public String toString() {
      return operation.print(this);
    }
  }
}
