package basalt.sql.bind;

import basalt.sql.expr.Arithmetic;
import basalt.sql.expr.ArrayOperation;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Like;
import basalt.sql.expr.Membership;
import basalt.sql.expr.ScalarFunction;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** A statement's parameters, and the types that their places suggest for those that have none. */
public final class Parameters {
  private final List<SqlType> given;
  private final List<SqlType> suggested;
  private final Set<Expr> visited = Collections.newSetFromMap(new IdentityHashMap<>());
  private final boolean areAllKnown;

  Parameters(List<SqlType> given) {
    this.given = given;
    this.suggested = new ArrayList<>(given);
    this.areAllKnown = given.stream().noneMatch(SqlType::isNull);
  }

  int count() {
    return given.size();
  }

  Expr at(int position) {
    if (position >= given.size()) {
      throw SqlError.PARAMETER.exception("A parameter is not allowed here.");
    }
    return new Expr.Slot(position, given.get(position), ":" + (position + 1), false);
  }

  public List<SqlType> types() {
    return List.copyOf(suggested);
  }

  /** Takes note that an expression, if it is a parameter, stands where a type is expected. */
  public void expect(Expr expression, SqlType type) {
    if (expression instanceof Expr.Slot slot
        && slot.index() < count()
        && suggested.get(slot.index()).isNull()) {
      suggested.set(slot.index(), type);
    }
  }

  void inferFrom(Expr expression) {
    if (areAllKnown || !visited.add(expression)) {
      return;
    }
    List<Expr> operands = expression.operands();
    operands.forEach(this::inferFrom);
    if (expression instanceof Expr.Call call) {
      for (int i = 0; i < operands.size(); i++) {
        if (operands.get(i).type().isNull()) {
          expect(operands.get(i), expectedIn(call, i));
        }
      }
    }
  }

  private static SqlType expectedIn(Expr.Call call, int position) {
    if (call.operation() instanceof ScalarFunction function) {
      return function.typeOfParameter(position);
    }
    if (call.is(Membership.IN)) {
      List<Expr> sought = Membership.sought(call);
      return sought.get((position - 1) % sought.size()).type();
    }
    if (call.is(ArrayOperation.ANY) && position == 2 && !call.operand(1).type().isArray()) {
      return call.operand(1).type().array();
    }
    if (call.operation() instanceof Like) {
      return SqlType.VARCHAR;
    }
    boolean hasTwoSides =
        call.operation() instanceof Comparing || call.operation() instanceof Arithmetic;
    return hasTwoSides ? call.operand(1 - position).type() : call.type();
  }
}
