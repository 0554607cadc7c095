package basalt.sql;

import basalt.sql.Expressions.Kind;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Random queries. One that ends in ORDER BY names all its columns, so that its order is certain.
 */
record Queries(Random random, Map<String, List<List<String>>> sortedBy) {
  record Generated(String text, boolean isOrdered) {}

  private Expressions over(int subqueries, String... ranges) {
    return new Expressions(random, List.of(ranges), subqueries);
  }

  private static String list(int count, Supplier<String> item) {
    return Stream.generate(item).limit(count).collect(Collectors.joining(", "));
  }

  Generated next() {
    Expressions a = over(0, "a");
    String table = a.any(Expressions.TABLES);
    int width = random.nextInt(1, 4);
    return switch (random.nextInt(12)) {
      case 0, 1, 2 -> {
        List<String> columns = a.any(sortedBy.get(table));
        yield ended(
            "SELECT %s FROM %s a%s".formatted(String.join(", ", columns), table, where(a)),
            columns.size());
      }
      case 3, 10, 11 -> {
        Expressions nesting = over(2, "a");
        yield ended(
            "SELECT %s FROM %s a%s"
                .formatted(list(width, () -> nesting.value(a.kind(), 2)), table, where(nesting)),
            width);
      }
      case 4 -> ended(grouped(table + " a", a, width), width + 1);
      case 5 -> ended(window(table, a), Expressions.COLUMNS.size() + 1);
      case 6 -> {
        List<Kind> kinds = Stream.generate(a::kind).limit(width).toList();
        String query = part(kinds);
        for (int more = random.nextInt(1, 3); more > 0; more--) {
          query =
              "(%s) %s %s"
                  .formatted(
                      query, a.any("UNION", "UNION ALL", "INTERSECT", "EXCEPT"), part(kinds));
        }
        yield ended("SELECT * FROM (%s) z".formatted(query), width);
      }
      default -> joined(width);
    };
  }

  private String where(Expressions expressions) {
    return expressions.oneIn(6) ? "" : " WHERE " + expressions.condition(2);
  }

  private String part(List<Kind> kinds) {
    Expressions a = over(0, "a");
    return "SELECT %s%s FROM %s a%s"
        .formatted(
            a.any("", "", "DISTINCT "),
            IntStream.range(0, kinds.size())
                .mapToObj(i -> a.column(kinds.get(i)) + " c" + i)
                .collect(Collectors.joining(", ")),
            a.any(Expressions.TABLES),
            where(a));
  }

  private String grouped(String from, Expressions expressions, int aggregates) {
    String key = expressions.column(expressions.kind());
    boolean hasKey = !expressions.oneIn(3);
    return "SELECT %s, %s FROM %s%s%s%s"
        .formatted(
            hasKey ? key : "COUNT(*)",
            list(aggregates, expressions::aggregate),
            from,
            where(expressions),
            hasKey ? " GROUP BY " + key : "",
            expressions.oneIn(3)
                ? " HAVING COUNT(*) > 2"
                    + (hasKey && expressions.oneIn(2) ? " AND " + key + " IS NOT NULL" : "")
                : "");
  }

  private String window(String table, Expressions a) {
    String all = String.join(", ", Expressions.COLUMNS);
    String partition = a.oneIn(3) ? "" : "PARTITION BY " + a.column(a.kind());
    String byOne = partition + " ORDER BY " + a.column(Kind.INTEGER) + a.direction();
    String byAll = byOne + ", " + all;
    String sum = a.any("SUM", "MIN", "MAX", "COUNT") + "(" + a.column(Kind.INTEGER) + ")";
    String frame =
        a.any("UNBOUNDED PRECEDING", "2 PRECEDING", "CURRENT ROW")
            + " AND "
            + a.any("UNBOUNDED FOLLOWING", "1 FOLLOWING", "CURRENT ROW");
    String function =
        switch (random.nextInt(6)) {
          case 0 -> a.any("RANK()", "DENSE_RANK()", sum) + " OVER (" + byOne + ")";
          case 1 ->
              a.any("ROW_NUMBER()", "NTILE(4)", "LAG(a.s)", "LEAD(a.i, 2, -1)")
                  + " OVER ("
                  + byAll
                  + ")";
          case 2 ->
              a.any(sum, "FIRST_VALUE(a.s)", "LAST_VALUE(a.m)", "NTH_VALUE(a.j, 2)")
                  + " OVER ("
                  + byAll
                  + " ROWS BETWEEN "
                  + frame
                  + ")";
          case 3 -> sum + " OVER (" + byOne + " RANGE BETWEEN " + frame + ")";
          default -> sum + " OVER (" + partition + ")";
        };
    return "SELECT %s, %s FROM %s a%s".formatted(all, function, table, where(a));
  }

  private Generated joined(int width) {
    Expressions two = over(0, "a", "b");
    Expressions all = two.oneIn(2) ? two : over(0, "a", "b", "c");
    String from =
        "%s a %s %s b ON %s"
            .formatted(input(), two.any("JOIN", "LEFT JOIN", "RIGHT JOIN"), input(), on(two, "b"));
    if (all.ranges().size() == 3) {
      from += " %s %s c ON %s".formatted(all.any("JOIN", "LEFT JOIN"), input(), on(all, "c"));
    }
    return all.oneIn(3)
        ? ended(grouped(from, all, width), width + 1)
        : ended(
            "SELECT %s FROM %s%s"
                .formatted(list(width, () -> all.value(all.kind(), 1)), from, where(all)),
            width);
  }

  private String on(Expressions expressions, String last) {
    Kind kind = expressions.kind();
    String link = over(0, last).column(kind) + " = " + over(0, "a").column(kind);
    return switch (random.nextInt(8)) {
      case 0 -> link + " OR " + on(expressions, last);
      case 1 ->
          link.replace("=", expressions.any("<", ">="))
              + " AND "
              + link.replace("=", expressions.any("<=", ">", "<>"))
                  .replaceFirst("a\\.\\w$", over(0, "a").column(kind));
      case 2, 3, 4 -> link;
      default -> link + " AND " + expressions.condition(1);
    };
  }

  /**
   * A table, or a query that has a table's columns. H2 has no FULL JOIN, so it gets what one means.
   */
  private String input() {
    Expressions p = over(0, "p");
    String table = p.any(Expressions.TABLES);
    String all = String.join(", ", Expressions.COLUMNS);
    return switch (random.nextInt(10)) {
      case 0 ->
          "(SELECT %s FROM %s p%s)"
              .formatted(outputs(column -> p.value(Kind.of(column), 1)), table, where(p));
      case 1 -> "(SELECT %s FROM %s p ORDER BY s DESC, %s LIMIT 9)".formatted(all, table, all);
      case 2 ->
          "(SELECT %s FROM %s p GROUP BY p.i)"
              .formatted(
                  outputs(column -> column.equals("i") ? "p.i" : "MAX(p." + column + ")"), table);
      case 3 -> {
        String outputs = outputs(column -> p.any("p.", "r.") + column);
        String link = "p.i = r.j AND p.s = r.s";
        String left = "SELECT %s FROM %s p LEFT JOIN t0 r ON %s".formatted(outputs, table, link);
        String right =
            "SELECT %s FROM t0 r LEFT JOIN %s p ON %s WHERE p.i IS NULL"
                .formatted(outputs, table, link);
        yield "(«%s¦%s UNION ALL %s»)"
            .formatted(left.replace("LEFT JOIN", "FULL JOIN"), left, right);
      }
      default -> table;
    };
  }

  private static String outputs(UnaryOperator<String> value) {
    return Expressions.COLUMNS.stream()
        .map(column -> value.apply(column) + " " + column)
        .collect(Collectors.joining(", "));
  }

  private Generated ended(String query, int width) {
    Expressions a = over(0, "a");
    if (a.oneIn(3)) {
      return new Generated(query, false);
    }
    String order =
        IntStream.rangeClosed(1, width)
            .mapToObj(i -> i + a.direction())
            .collect(Collectors.joining(", "));
    return new Generated(
        query + " ORDER BY " + order + a.any("", "", " LIMIT 5", " LIMIT 3 OFFSET 4"), true);
  }
}
