package basalt.sql.bind;

import basalt.sql.expr.Expr;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The values that a subquery takes from the row of the query around it, each through a slot. */
final class Correlation {
  private final ColumnScope scope;
  private final Context context;
  private final Map<Expr, Expr.Slot> captured = new LinkedHashMap<>();

  /** Takes the scope and context of the enclosing query. */
  Correlation(ColumnScope scope, Context context) {
    this.scope = scope;
    this.context = context;
  }

  /** Finds a column in a scope or, failing that, in those around it. */
  static Optional<Expr> resolve(List<String> names, ColumnScope scope, Context context) {
    Correlation outer = context.outer();
    return scope
        .field(names)
        .map(Field::value)
        .or(() -> outer == null ? Optional.empty() : outer.capture(names))
        .or(() -> scope.alias(names))
        .or(() -> scope.fieldOfTable(names).map(Field::value));
  }

  private Optional<Expr> capture(List<String> names) {
    return resolve(names, scope, context)
        .map(value -> captured.computeIfAbsent(value, context.compilation()::slotFor));
  }

  List<Expr> values() {
    return List.copyOf(captured.keySet());
  }

  List<Expr.Slot> slots() {
    return List.copyOf(captured.values());
  }
}
