package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.sql.Expressions.Kind;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Makes random tables in a database and in H2, and checks that both answer random statements alike.
 */
public final class AgainstH2 {
  private static final List<String> HINTS =
      List.of("", "NO_INDEX", "NO_PUSHDOWN", "INDEX(t x0 x1)");

  private final Sql sql;
  private final Statement peer;
  private final Random random;
  private final Expressions any;
  private final boolean hasLargeTables;
  private final Map<String, List<List<String>>> sortedBy = new HashMap<>();
  private final List<String> definitions = new ArrayList<>();

  private AgainstH2(Sql sql, Statement peer, long seed) {
    this.sql = sql;
    this.peer = peer;
    this.random = new Random(seed);
    this.hasLargeTables = seed % 2 == 1;
    this.any = new Expressions(random, List.of("a"), 0);
  }

  public static void compare(Database database, long seed, int queries) throws SQLException {
    // H2 would keep the result of a subquery for rows to which it does not apply.
    try (Connection connection =
            DriverManager.getConnection(
                "jdbc:h2:mem:;DEFAULT_NULL_ORDERING=FIRST;OPTIMIZE_REUSE_RESULTS=0");
        Statement peer = connection.createStatement();
        Sql sql = new Sql(database)) {
      sql.session.setSchema("SEED" + seed);
      new AgainstH2(sql, peer, seed).run(queries);
    }
  }

  private void run(int count) throws SQLException {
    for (String table : Expressions.TABLES) {
      create(table);
    }
    Queries queries = new Queries(random, sortedBy);
    for (int i = 1; i <= count; i++) {
      check(queries.next());
      if (i % 40 == 0) {
        change(any.any(Expressions.TABLES));
      }
    }
    Expressions.TABLES.forEach(table -> sql.run("DROP TABLE " + table));
  }

  private List<String> someColumns() {
    List<String> columns = new ArrayList<>(Expressions.COLUMNS);
    Collections.shuffle(columns, random);
    return columns.subList(0, random.nextInt(1, 4));
  }

  private String directed(List<String> columns) {
    return columns.stream()
        .map(column -> column + any.any("", "", " DESC"))
        .collect(Collectors.joining(", "));
  }

  private void define(String statement) {
    definitions.add(statement);
    sql.run(statement);
  }

  private void create(String table) throws SQLException {
    List<String> key = someColumns();
    sortedBy.put(table, new ArrayList<>(List.of(key)));
    String layout =
        any.any(
            "",
            "SALT_BUCKETS = 3",
            "SPLIT ON (%s, %s)"
                .formatted(any.literal(Kind.of(key.get(0))), any.literal(Kind.of(key.get(0)))));
    define(
        "CREATE TABLE %s (%s CONSTRAINT pk PRIMARY KEY (%s)) %s"
            .formatted(
                table,
                columns(column -> key.contains(column) ? "" : any.any("", "", "f.")),
                directed(key),
                layout));
    peer.execute("CREATE TABLE %s (%s)".formatted(table, columns(column -> "")));
    index(table, "x0");
    load(table, 60);
    index(table, "x1");
  }

  private static String columns(UnaryOperator<String> family) {
    return Expressions.COLUMNS.stream()
        .map(column -> family.apply(column) + column + " " + Kind.of(column).type)
        .collect(Collectors.joining(", "));
  }

  private void index(String table, String name) {
    List<String> parts = someColumns();
    sortedBy.get(table).add(parts);
    define(
        "CREATE %sINDEX %s ON %s (%s)%s"
            .formatted(
                any.any("", "LOCAL "),
                name,
                table,
                directed(parts),
                any.any("", " INCLUDE (" + String.join(", ", someColumns()) + ")")));
  }

  /** A key's part can be NULL if its width varies, and another part is not. */
  private void load(String table, int rows) throws SQLException {
    List<String> key = sortedBy.get(table).get(0);
    String present = any.any(key);
    sql.session.setAutoCommit(false);
    for (int row = 0; row < rows; row++) {
      Map<String, String> values = new LinkedHashMap<>();
      for (String column : Expressions.COLUMNS) {
        Kind kind = Kind.of(column);
        boolean mayBeNull =
            !key.contains(column)
                || (!column.equals(present) && (kind == Kind.TEXT || kind == Kind.DECIMAL));
        values.put(column, mayBeNull && any.oneIn(5) ? "NULL" : any.literal(kind));
      }
      String written = " INTO %s VALUES (%s)".formatted(table, String.join(", ", values.values()));
      sql.run("UPSERT" + written);
      peer.execute(
          key.stream()
              .map(column -> column + " IS NOT DISTINCT FROM " + values.get(column))
              .collect(Collectors.joining(" AND ", "DELETE FROM " + table + " WHERE ", "")));
      peer.execute("INSERT" + written);
    }
    sql.session.commit();
    sql.session.setAutoCommit(true);
    if (hasLargeTables) {
      enlarge(table);
    }
  }

  /** Joins of small tables are not planned by cost. */
  private void enlarge(String name) {
    TableName stored = new TableName(sql.session.schema(), name.toUpperCase(Locale.ROOT));
    Table table = sql.engine.database.table(stored);
    try (RowScanner rows = table.scan(Scan.ALL)) {
      for (Row row : rows) {
        table.write(
            Mutation.put(row.key())
                .value(row.cells().get(0).family().toText(), "filler", Bytes.of("x".repeat(4000))));
      }
    }
  }

  private void change(String table) throws SQLException {
    String delete = "DELETE FROM %s a WHERE %s".formatted(table, any.condition(1));
    assertThat(sql.run(delete))
        .as("%s%n%s", definitions, delete)
        .isEqualTo(peer.executeUpdate(delete));
    load(table, 30);
    List<String> key = sortedBy.get(table).get(0);
    String column =
        any.any(Expressions.COLUMNS.stream().filter(name -> !key.contains(name)).toList());
    String value = any.column(Kind.of(column));
    String condition = any.condition(1);
    String upsert =
        "UPSERT INTO %1$s (%2$s, %3$s) SELECT %2$s, %4$s FROM %1$s a WHERE %5$s"
            .formatted(table, String.join(", ", key), column, value, condition);
    String update = "UPDATE %s a SET %s = %s WHERE %s".formatted(table, column, value, condition);
    String own = any.oneIn(2) ? upsert : update;
    assertThat(sql.run(own)).as("%s%n%s", definitions, own).isEqualTo(peer.executeUpdate(update));
    Admin admin = sql.engine.database.admin();
    admin.flush(
        admin.regions(new TableName(sql.session.schema(), table.toUpperCase(Locale.ROOT))).stream()
            .map(RegionLocation::region)
            .toList());
  }

  private void check(Queries.Generated query) throws SQLException {
    List<String> expected = new ArrayList<>();
    try (ResultSet rows = peer.executeQuery(query.text().replaceAll("«[^¦]*¦|»", ""))) {
      while (rows.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          Object value = rows.getObject(column);
          row.add(
              value instanceof java.sql.Timestamp
                  ? rows.getObject(column, LocalDateTime.class).toInstant(ZoneOffset.UTC).toString()
                  : text(value));
        }
        expected.add(row.toString());
      }
    }
    for (String hint : HINTS) {
      String ours =
          query
              .text()
              .replaceAll("«|¦[^»]*»", "")
              .replaceFirst("SELECT", "SELECT /*+ " + hint + " */");
      List<String> found;
      try {
        found =
            sql.rows(Command.of(ours), AgainstH2::text).stream()
                .map(row -> String.join("|", row))
                .toList();
      } catch (SqlFailure e) {
        throw new AssertionError(definitions + "\n" + ours, e);
      }
      assertThat(query.isOrdered() ? found : found.stream().sorted().toList())
          .as(
              () ->
                  String.join("\n", definitions) + "\n" + ours + "\n" + sql.text("EXPLAIN " + ours))
          .isEqualTo(query.isOrdered() ? expected : expected.stream().sorted().toList());
    }
  }

  private static String text(Value value, SqlType type) {
    return switch (value.kind) {
      case NULL -> text(null);
      case BYTES -> value.toText();
      case MOMENT -> value.toInstant().toString();
      default -> text(value.toDecimal());
    };
  }

  private static String text(Object value) {
    return value instanceof Number
        ? new BigDecimal(value.toString()).stripTrailingZeros().toPlainString()
        : String.valueOf(value);
  }
}
