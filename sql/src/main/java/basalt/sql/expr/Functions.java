package basalt.sql.expr;

import basalt.api.Spelling;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Unpacker;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds operations by name. */
public final class Functions {
  private static final List<ScalarFunction> ALL =
      Stream.of(
              TextFunctions.all(),
              NumberFunctions.all(),
              DateFunctions.all(),
              RankedValues.all(),
              Shortlists.all(),
              Percentiles.all(),
              ArrayFunctions.all(),
              JsonFunctions.all(),
              KeyFunctions.all(),
              CatalogFunctions.all())
          .flatMap(List::stream)
          .toList();
  private static final Map<String, List<ScalarFunction>> BY_SQL_NAME =
      ALL.stream().collect(Collectors.groupingBy(ScalarFunction::sqlName));
  private static final Map<String, Operation> OPERATIONS =
      Stream.<Operation[]>of(
              Logic.values(),
              Comparing.values(),
              Arithmetic.values(),
              Conversion.values(),
              Membership.values(),
              Like.values(),
              ArrayOperation.values(),
              UserCall.values(),
              ALL.toArray(Operation[]::new))
          .flatMap(Arrays::stream)
          .collect(Collectors.toMap(Operation::name, operation -> operation));

  private Functions() {}

  /** Applies the first signature of the name that takes the arguments. */
  public static Expr call(String name, List<Expr> arguments) {
    List<ScalarFunction> signatures = BY_SQL_NAME.get(name);
    if (signatures == null) {
      throw SqlError.NO_FUNCTION.exception(
          "There is no function %s.%s",
          name,
          Spelling.hint(
              name,
              BY_SQL_NAME.keySet().stream().filter(known -> !known.startsWith("$")).toList()));
    }
    List<SqlType> types = arguments.stream().map(Expr::type).toList();
    return signatures.stream()
        .filter(function -> function.accepts(types))
        .findFirst()
        .orElseThrow(
            () ->
                SqlError.TYPE_MISMATCH.exception(
                    "%s does not take (%s). Use %s.",
                    name,
                    Expr.list(types),
                    signatures.stream()
                        .map(ScalarFunction::usage)
                        .collect(Collectors.joining(" or "))))
        .call(arguments);
  }

  public static boolean has(String name) {
    return BY_SQL_NAME.containsKey(name);
  }

  static Operation operation(String name) {
    Operation operation = OPERATIONS.get(name);
    if (operation == null) {
      throw Unpacker.malformed();
    }
    return operation;
  }
}
