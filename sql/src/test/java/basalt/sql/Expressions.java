package basalt.sql;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Random expressions over tables that all have the same columns. {@code «ours¦H2's»} marks a
 * dialect rule.
 */
record Expressions(Random random, List<String> ranges, int subqueries) {
  enum Kind {
    INTEGER("INTEGER", "i", "j"),
    DECIMAL("DECIMAL(6,2)", "m"),
    REAL("DOUBLE", "x"),
    TEXT("VARCHAR", "s", "u"),
    DATE("TIMESTAMP", "d");

    final String type;
    final List<String> columns;

    Kind(String type, String... columns) {
      this.type = type;
      this.columns = List.of(columns);
    }

    static Kind of(String column) {
      return Arrays.stream(values())
          .filter(kind -> kind.columns.contains(column))
          .findFirst()
          .orElseThrow();
    }
  }

  static final List<String> COLUMNS =
      Arrays.stream(Kind.values()).flatMap(kind -> kind.columns.stream()).toList();
  static final List<String> TABLES = List.of("t0", "t1", "t2");

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String any(String... choices) {
    return any(List.of(choices));
  }

  boolean oneIn(int count) {
    return random.nextInt(count) == 0;
  }

  Kind kind() {
    return Kind.of(any(COLUMNS));
  }

  /** There are few of each kind, so that they repeat and match. */
  String literal(Kind kind) {
    return switch (kind) {
      case INTEGER ->
          Integer.toString(oneIn(8) ? any(List.of(-300, 255, 256, 70000)) : random.nextInt(-3, 6));
      case DECIMAL -> any("-100.5", "-1.0", "-0.01", "0.0", "0.25", "1.0", "2.5", "2.55", "100.0");
      case REAL -> "CAST(%s AS DOUBLE)".formatted(any("-2.5", "-1", "0", "0.5", "1", "3"));
      case TEXT -> "'" + any("a", "ab", "abc", "ab c", "b", "ba", "c", "z", "é", "A") + "'";
      case DATE ->
          "TIMESTAMP '%s'"
              .formatted(
                  any(
                      "1969-12-31 23:59:59.5",
                      "1970-01-01 00:00:00",
                      "2024-02-29 12:00:00",
                      "2024-02-29 12:00:00.000001"));
    };
  }

  String column(Kind kind) {
    return any(ranges) + "." + any(kind.columns);
  }

  String value(Kind kind, int depth) {
    if (depth <= 0 || random.nextBoolean()) {
      return oneIn(6) ? literal(kind) : column(kind);
    }
    int less = depth - 1;
    if (oneIn(4)) {
      return oneIn(2)
          ? "COALESCE(%s, %s)".formatted(value(kind, less), value(kind, less))
          : "CASE WHEN %s THEN %s%s END"
              .formatted(
                  condition(less), value(kind, less), oneIn(3) ? "" : " ELSE " + value(kind, less));
    }
    if (subqueries > 0 && oneIn(5)) {
      return subquery(
          inner ->
              (kind == Kind.INTEGER
                      ? any("MIN(", "MAX(", "COUNT(", "COUNT(DISTINCT ")
                      : any("MIN(", "MAX("))
                  + inner.own().column(kind)
                  + ")");
    }
    return switch (kind) {
      case INTEGER ->
          switch (random.nextInt(5)) {
            case 0 -> "(%s / NULLIF(%s, 0))".formatted(value(kind, less), column(kind));
            case 1 -> "(%s %% 3)".formatted(value(kind, less));
            case 2 -> "LENGTH(%s)".formatted(value(Kind.TEXT, less));
            case 3 -> "ABS(%s)".formatted(value(kind, less));
            default ->
                "(%s %s %s * 2)".formatted(value(kind, less), any("+", "-"), value(kind, less));
          };
      case DECIMAL, REAL ->
          "(%s %s %s)"
              .formatted(
                  value(kind, less), any("+", "-"), value(oneIn(2) ? kind : Kind.INTEGER, less));
      case TEXT ->
          oneIn(2)
              ? "UPPER(%s)".formatted(value(kind, less))
              : "(%s || '-')".formatted("COALESCE(" + value(kind, less) + ", 'a')");
      case DATE -> column(kind);
    };
  }

  String condition(int depth) {
    if (depth > 0 && random.nextBoolean()) {
      return oneIn(6)
          ? "NOT (" + condition(depth - 1) + ")"
          : "(%s %s %s)"
              .formatted(condition(depth - 1), any("AND", "AND", "OR"), condition(depth - 1));
    }
    Kind kind = kind();
    Kind other = kind == Kind.INTEGER && oneIn(5) ? Kind.DECIMAL : kind;
    String subject = oneIn(5) ? value(kind, depth) : column(kind);
    String comparison = any("=", "=", "<", "<=", ">", ">=", "<>");
    String not = oneIn(4) ? " NOT" : "";
    return switch (subqueries > 0 && oneIn(4) ? 10 : random.nextInt(subqueries > 0 ? 13 : 10)) {
      case 0 -> subject + " IS" + not + " NULL";
      case 1 -> "%s%s BETWEEN %s AND %s".formatted(subject, not, literal(other), literal(kind));
      case 2 ->
          "%s%s IN (%s, %s, %s)"
              .formatted(
                  subject, not, literal(kind), literal(kind), oneIn(5) ? "NULL" : literal(kind));
      case 3 ->
          "%s%s LIKE '%s'"
              .formatted(column(Kind.TEXT), not, any("a%", "ab%", "ab_", "%b", "b", "ab %", "%"));
      case 4 -> {
        Kind second = kind();
        yield "(%s, %s) %s (%s, %s)"
            .formatted(column(kind), column(second), comparison, literal(kind), literal(second));
      }
      case 5 -> "%s %s %s".formatted(subject, comparison, value(kind, depth - 1));
      case 6 -> "%s %s %s".formatted(literal(other), comparison, subject);
      case 10 -> not + " EXISTS " + subquery(inner -> "1");
      case 11 -> subject + not + " IN " + subquery(inner -> inner.own().column(kind));
      case 12 ->
          "%s %s %s %s"
              .formatted(
                  subject,
                  comparison,
                  any("ANY", "ALL"),
                  subquery(inner -> inner.own().column(kind)));
      default -> "%s %s %s".formatted(subject, comparison, literal(other));
    };
  }

  private Expressions own() {
    return new Expressions(random, ranges.subList(ranges.size() - 1, ranges.size()), subqueries);
  }

  private String subquery(Function<Expressions, String> output) {
    String range = "q" + ranges.size() + "_" + subqueries;
    Expressions inner =
        new Expressions(
            random, Stream.concat(ranges.stream(), Stream.of(range)).toList(), subqueries - 1);
    Kind kind = kind();
    String link =
        oneIn(3)
            ? ""
            : " AND %s %s %s"
                .formatted(inner.own().column(kind), any("=", "=", "=", "<", "<>"), column(kind));
    return "(SELECT %s FROM %s %s WHERE %s%s)"
        .formatted(
            output.apply(inner),
            any(TABLES),
            range,
            (oneIn(4) ? inner : inner.own()).condition(0),
            link);
  }

  String aggregate() {
    String whole = value(Kind.INTEGER, 1);
    return switch (random.nextInt(6)) {
      case 0 -> "COUNT(*)";
      case 1 -> "COUNT(%s%s)".formatted(any("", "DISTINCT "), column(kind()));
      case 2 ->
          "SUM(%s%s)"
              .formatted(
                  any("", "", "DISTINCT "),
                  column(any(List.of(Kind.INTEGER, Kind.DECIMAL, Kind.REAL))));
      case 3 ->
          "«AVG(%1$s)¦TRUNC(CAST(SUM(%1$s) AS DECIMAL(30,10)) / NULLIF(COUNT(%1$s), 0), 4)»"
              .formatted(whole);
      default -> any("MIN(", "MAX(") + value(kind(), 1) + ")";
    };
  }

  String direction() {
    return any("", "", " DESC") + any("", "", "", " NULLS FIRST", " NULLS LAST");
  }
}
