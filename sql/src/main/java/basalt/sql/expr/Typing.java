package basalt.sql.expr;

import basalt.sql.value.Casts;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/** The rules by which types combine. Each method refuses operands that do not. */
public final class Typing {
  private static final List<DataType> BY_WIDTH =
      List.of(
          DataType.TINYINT,
          DataType.SMALLINT,
          DataType.INTEGER,
          DataType.BIGINT,
          DataType.DECIMAL,
          DataType.FLOAT,
          DataType.DOUBLE,
          DataType.TIME,
          DataType.DATE,
          DataType.TIMESTAMP);

  private Typing() {}

  /** Returns the type that holds the values of both. */
  public static SqlType common(SqlType left, SqlType right) {
    if (left.equals(right) || left.isNull() || right.isNull()) {
      return left.isNull() ? right : left;
    }
    if (left.isArray() && right.isArray()) {
      return common(left.element(), right.element()).array();
    }
    if (left.family() == right.family()
        || (left.family().isNumber() && right.family().isNumber())) {
      boolean isRightWider =
          BY_WIDTH.indexOf(right.base().signed()) > BY_WIDTH.indexOf(left.base().signed());
      SqlType wider = (isRightWider ? right : left).widened();
      return wider.base() == DataType.FLOAT && left.family() != right.family()
          ? SqlType.DOUBLE
          : wider;
    }
    if (EnumSet.of(left.family(), right.family())
        .equals(EnumSet.of(DataType.Family.TEXT, DataType.Family.BINARY))) {
      return SqlType.VARBINARY;
    }
    throw SqlError.TYPE_MISMATCH.exception("%s and %s do not go together.", left, right);
  }

  public static SqlType common(List<Expr> expressions) {
    return expressions.stream().map(Expr::type).reduce(SqlType.NULL, Typing::common);
  }

  /** Gives an expression a type that holds its values. */
  public static Expr convert(Expr expression, SqlType type) {
    return expression.type().equals(type) ? expression : Conversion.IMPLICIT.call(type, expression);
  }

  public static Expr cast(Expr expression, SqlType type) {
    if (!Casts.isCastable(expression.type(), type)) {
      throw SqlError.TYPE_MISMATCH.exception(
          "%s cannot be cast to %s. TO_NUMBER, TO_CHAR and TO_DATE convert text.",
          expression.type(), type);
    }
    return Conversion.CAST.call(type, expression);
  }

  public static Expr condition(Expr expression) {
    if (!expression.type().isNull() && expression.type().family() != DataType.Family.BOOLEAN) {
      throw SqlError.TYPE_MISMATCH.exception(
          "%s is %s, where a condition is needed.", expression, expression.type());
    }
    return convert(expression, SqlType.BOOLEAN);
  }

  /**
   * Converts expressions as little as it takes for equal values to have equal sort keys. Constants
   * give way to what they are compared with, so that a key column stays bare.
   */
  public static List<Expr> comparable(List<Expr> expressions) {
    SqlType fixed =
        expressions.stream()
            .filter(
                expression ->
                    !expression.isInvariant()
                        || expression.type().family() == DataType.Family.MOMENT)
            .map(Expr::type)
            .findFirst()
            .orElse(SqlType.NULL);
    List<Expr> adapted = expressions.stream().map(expression -> adapt(expression, fixed)).toList();
    SqlType common = common(adapted);
    if (common.isArray()) {
      return adapted.stream().map(expression -> convert(expression, common)).toList();
    }
    boolean isReal = common.family() == DataType.Family.REAL;
    return adapted.stream()
        .map(
            expression ->
                isReal && expression.type().family() != DataType.Family.REAL
                    ? convert(expression, SqlType.DOUBLE)
                    : expression)
        .toList();
  }

  private static Expr adapt(Expr expression, SqlType other) {
    DataType.Family family = expression.type().family();
    if (!expression.isInvariant()) {
      return expression;
    }
    if ((family == DataType.Family.TEXT || family == DataType.Family.INTEGER)
        && other.family() == DataType.Family.MOMENT) {
      return convert(expression, SqlType.TIMESTAMP);
    }
    if (family == DataType.Family.TEXT && other.base() == DataType.CHAR) {
      return Functions.call("RTRIM", List.of(expression));
    }
    return family == DataType.Family.DECIMAL && other.base().signed() == DataType.FLOAT
        ? convert(expression, other.widened())
        : expression;
  }

  public static Expr compare(Comparing comparing, Expr left, Expr right) {
    List<Expr> sides = comparable(List.of(left, right));
    return comparing.of(sides.get(0), sides.get(1));
  }

  /**
   * Compares rows from left to right. As in Phoenix, the shorter one goes on with NULLs, and a NULL
   * that the statement gives equals NULL and is below every value.
   */
  public static Expr compare(Comparing comparing, List<Expr> left, List<Expr> right) {
    List<Expr> equal = new ArrayList<>();
    List<Expr> ways = new ArrayList<>();
    boolean isOrdering = comparing.ifLess != comparing.ifGreater;
    int length = Math.max(left.size(), right.size());
    for (int i = 0; i < length; i++) {
      Expr first = i < left.size() ? left.get(i) : Expr.Constant.NULL;
      Expr second = i < right.size() ? right.get(i) : Expr.Constant.NULL;

      if (isOrdering) {
        List<Expr> way = new ArrayList<>(equal);
        way.add(comparing.ifLess ? below(first, second) : below(second, first));
        ways.add(Logic.all(way));
      }
      equal.add(
          mayBeGivenAsNull(first) || mayBeGivenAsNull(second)
              ? same(first, second)
              : compare(Comparing.EQUAL, first, second));
    }
    if (!isOrdering) {
      return comparing.ifEqual ? Logic.all(equal) : Logic.not(Logic.all(equal));
    }
    if (comparing.ifEqual) {
      ways.add(Logic.all(equal));
    }
    return Logic.OR.join(ways);
  }

  /** Integers compute as BIGINT. A date plus or minus a number counts in days. */
  public static Expr compute(Arithmetic arithmetic, Expr left, Expr right) {
    boolean isLeftMoment = left.type().family() == DataType.Family.MOMENT;
    if (arithmetic == Arithmetic.ADD
        && (isLeftMoment || right.type().family() == DataType.Family.MOMENT)) {
      return Functions.call("+", isLeftMoment ? List.of(left, right) : List.of(right, left));
    }
    if (arithmetic == Arithmetic.SUBTRACT && isLeftMoment) {
      return Functions.call("-", List.of(left, right));
    }
    SqlType type =
        switch (common(left.type(), right.type()).family()) {
          case INTEGER, NULL -> SqlType.BIGINT;
          case DECIMAL -> SqlType.DECIMAL;
          case REAL -> SqlType.DOUBLE;
          default ->
              throw SqlError.TYPE_MISMATCH.exception(
                  "Arithmetic takes numbers, not %s and %s.", left.type(), right.type());
        };
    return arithmetic.call(type, left, right);
  }

  /** Returns a condition that is true if the values are equal or both NULL. */
  public static Expr same(Expr left, Expr right) {
    return Logic.OR.join(
        List.of(
            compare(Comparing.EQUAL, left, right),
            Logic.all(List.of(Logic.IS_NULL.test(left), Logic.IS_NULL.test(right)))));
  }

  private static boolean mayBeGivenAsNull(Expr value) {
    return value.type().isNull() || (value instanceof Expr.Slot slot && !slot.correlated());
  }

  private static Expr below(Expr lower, Expr higher) {
    Expr isLess = compare(Comparing.LESS, lower, higher);
    return mayBeGivenAsNull(lower)
        ? Logic.OR.join(
            List.of(
                isLess,
                Logic.all(List.of(Logic.IS_NULL.test(lower), Logic.IS_NOT_NULL.test(higher)))))
        : isLess;
  }
}
