package basalt.bench.tpc;

import static java.util.stream.Collectors.joining;

import basalt.bench.tpc.Answer.Row;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Compares an answer with DuckDB's. Rows that tie under ORDER BY may come in any order, and a LIMIT
 * may keep any of them.
 *
 * <p>The sort keys need not be in the answer. So to find the ties, the peer runs the query twice
 * with no limit, and breaks them first one way and then the other. A run of ties ends wherever both
 * have given the same rows so far.
 */
public record AnswerCheck(String select, Connection peer) {
  private static final Pattern LIMIT = Pattern.compile("(?i)\\blimit\\s+\\d+\\s*$");
  private static final Pattern ORDER = Pattern.compile("(?i)\\border\\s+by\\b");

  /** Says how the answer differs from every right one, if it does. */
  public Optional<String> difference(Answer answer) throws SQLException {
    List<Row> ours = answer.rows();
    List<Row> theirs = run(select);
    if (ours.size() != theirs.size()) {
      return Optional.of("%d rows, not %d".formatted(ours.size(), theirs.size()));
    }
    if (IntStream.range(0, ours.size()).allMatch(i -> ours.get(i).matches(theirs.get(i)))) {
      return Optional.empty();
    }
    int width = theirs.get(0).values().size();
    List<Row> rising = run(untied(width, " ASC NULLS FIRST"));
    List<Row> falling = run(untied(width, " DESC NULLS LAST"));
    for (int start = 0; start < ours.size(); ) {
      int end = endOfTies(rising, falling, start);
      List<Row> unused = new ArrayList<>(rising.subList(start, end));
      for (int i = start; i < Math.min(end, ours.size()); i++) {
        Optional<Row> match = unused.stream().filter(ours.get(i)::matches).findFirst();
        if (match.isEmpty()) {
          return Optional.of("row %d is %s, not %s".formatted(i + 1, ours.get(i), theirs.get(i)));
        }
        unused.remove(match.get());
      }
      start = end;
    }
    return Optional.empty();
  }

  private static int endOfTies(List<Row> rising, List<Row> falling, int start) {
    Map<String, Integer> surplus = new HashMap<>();
    int end = start;
    do {
      surplus.merge(rounded(rising.get(end)), 1, (a, b) -> a + b == 0 ? null : a + b);
      surplus.merge(rounded(falling.get(end)), -1, (a, b) -> a + b == 0 ? null : a + b);
      end++;
    } while (!surplus.isEmpty() && end < rising.size());
    return end;
  }

  /** The last digits of a double vary from run to run. */
  private static String rounded(Row row) {
    return row.values().stream()
        .map(value -> value instanceof Double number ? "" + number.floatValue() : "" + value)
        .collect(joining("|"));
  }

  private String untied(int width, String direction) {
    String unlimited = LIMIT.matcher(select).replaceAll("");
    boolean isOrdered =
        ORDER.matcher(unlimited).results().anyMatch(at -> isOutermost(unlimited, at.start()));
    return IntStream.rangeClosed(1, width)
        .mapToObj(column -> column + direction)
        .collect(joining(", ", unlimited + (isOrdered ? ", " : " ORDER BY "), ""));
  }

  private static boolean isOutermost(String sql, int position) {
    return sql.chars().limit(position).map(c -> c == '(' ? 1 : c == ')' ? -1 : 0).sum() == 0;
  }

  private List<Row> run(String sql) throws SQLException {
    try (Statement statement = peer.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return Answer.of(rows).rows();
    }
  }
}
