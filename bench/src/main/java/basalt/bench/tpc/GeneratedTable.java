package basalt.bench.tpc;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition, and its rows as text.
 *
 * @param rows are generated anew by each iterator
 */
public record GeneratedTable(
    String name,
    List<Column> columns,
    List<String> key,
    Iterable<? extends List<? extends @Nullable String>> rows) {

  /** A column, with its type as SQL spells it. */
  public record Column(String name, String type) {}

  /** Replaces any table of its name by an empty one. */
  public void create(Connection connection) throws SQLException {
    String fields =
        columns.stream()
            .map(one -> one.name + " " + one.type + (key.contains(one.name) ? " NOT NULL" : ""))
            .collect(joining(", "));
    try (Statement statement = connection.createStatement()) {
      statement.execute("DROP TABLE IF EXISTS " + name + " CASCADE");
      statement.execute(
          "CREATE TABLE %s (%s, CONSTRAINT pk PRIMARY KEY (%s))"
              .formatted(name, fields, String.join(", ", key)));
    }
  }

  /** Writes a header and the rows. An empty text is written as NULL, which it is to Basalt. */
  void writeCsv(Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(columns.stream().map(Column::name).collect(joining(",", "", "\n")));
      StringBuilder line = new StringBuilder();
      for (List<? extends @Nullable String> row : rows) {
        line.setLength(0);
        for (String value : row) {
          if (value != null && !value.isEmpty()) {
            line.append('"').append(value.replace("\"", "\"\"")).append('"');
          }
          line.append(',');
        }
        line.setCharAt(line.length() - 1, '\n');
        out.append(line);
      }
    }
  }
}
