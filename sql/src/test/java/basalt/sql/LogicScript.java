package basalt.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Value;
import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs one file of SQLite's sqllogictest. Its statements are put into the dialect: a table that has
 * no key gets one, which a view hides. Queries are run as they are written.
 */
final class LogicScript {
  private static final Pattern CREATE = Pattern.compile("(?s)CREATE TABLE (\\w+) ?\\((.*)\\)\\s*");
  private static final Pattern INSERT =
      Pattern.compile("(?s)INSERT INTO (\\w+) ?(?:\\(([^)]*)\\))? ?(VALUES ?\\(|SELECT )(.*)");
  private static final Pattern HASHED = Pattern.compile("\\d+ values hashing to \\w+");
  private static final Pattern INDEX =
      Pattern.compile("CREATE (?:UNIQUE )?INDEX (\\w+) (?i:on) (\\w+)");

  /** What came of the queries: passed, refused with some error, different by a rule, or wrong. */
  final Map<String, Integer> outcomes = new TreeMap<>();

  final List<String> wrong = new ArrayList<>();
  private final Sql sql;
  private final int stride;
  private final Set<String> keyed = new HashSet<>();
  private int rowsInserted;
  private int queries;

  /** Runs all statements, and one in so many of the queries. */
  LogicScript(Sql sql, int stride) {
    this.sql = sql;
    this.stride = stride;
  }

  void run(String script) {
    for (String record : script.replace("\r", "").split("\n\n+")) {
      Deque<String> lines =
          record
              .lines()
              .filter(line -> !line.startsWith("#"))
              .collect(Collectors.toCollection(ArrayDeque::new));
      boolean applies = true;
      while (!lines.isEmpty() && lines.getFirst().matches("(skipif|onlyif) .*")) {
        applies &= lines.removeFirst().startsWith("skipif");
      }
      String[] head = requireNonNullElse(lines.pollFirst(), "").split(" ");
      String[] parts = String.join("\n", lines).split("\n----\n?", -1);
      if (applies && head[0].equals("statement") && head[1].equals("ok")) {
        try {
          sql.run(translate(parts[0].strip()));
        } catch (SqlFailure e) {
          // What follows would depend on it.
          outcomes.merge("files cut short by a refused statement", 1, Integer::sum);

          return;
        }
      } else if (applies && head[0].equals("query") && queries++ % stride == 0) {
        outcomes.merge(
            check(
                parts[0],
                head[1],
                head[2],
                parts.length > 1 ? parts[1].lines().toList() : List.of()),
            1,
            Integer::sum);
      }
    }
  }

  private String[] translate(String statement) {
    String typed =
        statement.replaceAll("\\bTEXT\\b", "VARCHAR").replaceAll("\\bFLOAT\\b", "DOUBLE");
    Matcher create = CREATE.matcher(typed);
    if (create.matches() && !typed.contains("PRIMARY KEY")) {
      keyed.add(create.group(1));
      String columns = create.group(2).replaceAll("(\\w+) \\w+(\\(\\d+\\))?", "$1");
      return new String[] {
        "CREATE TABLE %s_rows (%s, added_key INTEGER PRIMARY KEY)"
            .formatted(create.group(1), create.group(2)),
        "CREATE VIEW %1$s AS SELECT %2$s FROM %1$s_rows".formatted(create.group(1), columns)
      };
    }
    Matcher insert = INSERT.matcher(typed);
    if (insert.matches() && keyed.contains(insert.group(1))) {
      String columns = insert.group(2) == null ? "" : "(" + insert.group(2) + ", added_key)";
      return new String[] {
        "UPSERT INTO %s_rows %s VALUES (%s"
            .formatted(
                insert.group(1),
                columns,
                insert.group(4).replaceFirst("\\)\\s*$", ", " + rowsInserted++ + ")"))
      };
    }
    return new String[] {
      INDEX
          .matcher(
              typed
                  .replaceFirst("^INSERT", "UPSERT")
                  .replaceFirst(
                      "^DROP VIEW (?:IF EXISTS )?(\\w+).*", "DROP VIEW IF EXISTS $1 CASCADE"))
          .replaceFirst(
              index -> "CREATE INDEX $1 ON $2" + (keyed.contains(index.group(2)) ? "_rows" : ""))
    };
  }

  private String check(String query, String types, String sorting, List<String> expected) {
    List<List<Value>> rows;
    try {
      rows = sql.rows(Command.of(query), (value, type) -> value.copy());
    } catch (SqlFailure e) {
      assertThat(e.error()).as("%s: %s", query, e).isNotEqualTo(SqlError.INTERNAL);

      return "refused: " + e.error();
    }
    if (matches(rows, types, sorting, expected)) {
      return "passed";
    }
    String rule =
        LogicRules.explaining(
            query,
            variant ->
                matches(
                    sql.rows(Command.of(variant), (value, type) -> value.copy()),
                    types,
                    sorting,
                    expected));
    if (rule == null) {
      wrong.add(query + " gave " + rows.subList(0, Math.min(5, rows.size())) + ", not " + expected);
    }
    return rule == null ? "wrong" : "dialect: " + rule;
  }

  private static boolean matches(
      List<List<Value>> rows, String types, String sorting, List<String> expected) {
    Stream<List<String>> texts =
        rows.stream()
            .map(
                row ->
                    IntStream.range(0, row.size())
                        .mapToObj(i -> text(row.get(i), types.charAt(i)))
                        .toList());
    Stream<String> flat =
        (sorting.equals("rowsort")
                ? texts.sorted(Comparator.comparing(row -> String.join("\0", row)))
                : texts)
            .flatMap(List::stream);
    List<String> values = (sorting.equals("valuesort") ? flat.sorted() : flat).toList();
    if (expected.size() != 1 || !HASHED.matcher(expected.get(0)).matches()) {
      return values.equals(expected);
    }
    String hash =
        Hashing.md5()
            .hashString(
                values.stream().map(value -> value + "\n").collect(Collectors.joining()), UTF_8)
            .toString();
    return expected.get(0).equals(values.size() + " values hashing to " + hash);
  }

  /** As SQLite's runner prints it, which cuts a whole number to 32 bits and takes a word for 0. */
  private static String text(Value value, char type) {
    if (value.isNull()) {
      return "NULL";
    }
    if (value.kind == Value.Kind.BYTES) {
      return type == 'T' ? value.toText() : text(Value.of(0), type);
    }
    BigDecimal number =
        value.kind == Value.Kind.BOOLEAN ? BigDecimal.valueOf(value.number) : value.toDecimal();
    return type == 'R'
        ? number.setScale(3, RoundingMode.HALF_UP).toPlainString()
        : Integer.toString(number.intValue());
  }
}
