package basalt.bench.tpc;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A numbered query. A few have two parts, or need a view.
 *
 * @param definitions the statements that {@link #define} runs
 */
public record Query(int number, List<String> definitions, List<String> selects) {

  static Query of(int number, String script) {
    List<String> statements =
        Stream.of(script.split(";")).map(String::strip).filter(one -> !one.isEmpty()).toList();
    return new Query(
        number,
        statements.stream().filter(one -> one.startsWith("CREATE")).toList(),
        statements.stream().filter(one -> !one.startsWith("CREATE")).toList());
  }

  /** Call this before the first run on a database. */
  public void define(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String definition : definitions) {
        statement.execute(definition);
      }
    }
  }

  /** Returns the answer of each part. */
  public List<Answer> run(Connection connection) throws SQLException {
    return run(connection, 0);
  }

  /** The same, with a limit for each part, or 0 for none. */
  public List<Answer> run(Connection connection, int limitSeconds) throws SQLException {
    List<Answer> answers = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(limitSeconds);
      for (String select : selects) {
        try (ResultSet rows = statement.executeQuery(select)) {
          answers.add(Answer.of(rows));
        }
      }
    }
    return answers;
  }

  /** Says how the answers differ from what the peer may answer, if they do. */
  public Optional<String> difference(List<Answer> answers, Connection peer) throws SQLException {
    for (int i = 0; i < selects.size(); i++) {
      Optional<String> found = new AnswerCheck(selects.get(i), peer).difference(answers.get(i));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  public String script() {
    return Stream.concat(definitions.stream(), selects.stream())
        .collect(joining(";\n\n", "", ";\n"));
  }
}
