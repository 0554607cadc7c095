package basalt.sql;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The dialect's rules that SQLite does not share. Each can be undone by rewriting a query. */
final class LogicRules {
  private static final Pattern AVERAGE = Pattern.compile("(?i)AVG ?\\( ?(DISTINCT|ALL|)");
  private static final Map<String, UnaryOperator<String>> UNDOING = new TreeMap<>();

  static {
    UNDOING.put("AVG has four places", query -> AVERAGE.matcher(query).replaceAll("AVG($1 0e0 +"));
    UNDOING.put(
        "CASE and COALESCE have one type", query -> AVERAGE.matcher(query).replaceAll("MIN($1 "));
    UNDOING.put(
        "NULL is first under DESC", query -> query.replaceAll("(?i)\\bDESC\\b", "DESC NULLS LAST"));
  }

  private LogicRules() {}

  /** Returns the rule without which the query passes, or null. */
  static String explaining(String query, Predicate<String> passes) {
    return UNDOING.entrySet().stream()
        .filter(rule -> passes.test(rule.getValue().apply(query)))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(null);
  }
}
