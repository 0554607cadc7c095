package basalt.bench;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** The SQL benchmark's work on one server, through its own JDBC driver. */
record SqlClient(Driver driver, String url, Meter meter) {
  static final int BATCH_ROWS = 1000;
  private static final int COMPARED_QUERIES = 100;

  /** Without its option, Phoenix asks for the table's definition at every statement. */
  static final String SALES =
      "CREATE TABLE %s (shop INTEGER NOT NULL, id INTEGER NOT NULL, product INTEGER, units INTEGER,"
          + " price DECIMAL(8,2), state VARCHAR, code VARCHAR CONSTRAINT pk PRIMARY KEY (shop, id))"
          + " UPDATE_CACHE_FREQUENCY = 900000 SPLIT ON (250, 500, 750)";

  private Connection connect(SqlWork work) throws SQLException {
    Properties properties = new Properties();
    if (work == SqlWork.TENANT) {
      properties.setProperty("TenantId", "paid");
    }
    return driver.connect(url, properties);
  }

  private void execute(String... statements) throws SQLException {
    try (Connection connection = connect(SqlWork.UPSERT);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(true);
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Fills the tables, and returns what the million rows of SALE took. The copy is the warm-up. */
  Sample load(boolean withIndex) throws Exception {
    execute(
        SALES.formatted("sale"),
        SALES.formatted("indexed"),
        "CREATE SEQUENCE ids",
        "CREATE TABLE product (id INTEGER PRIMARY KEY, kind VARCHAR) UPDATE_CACHE_FREQUENCY ="
            + " 900000");
    if (withIndex) {
      execute("CREATE INDEX by_code ON indexed (code) INCLUDE (price)");
    }
    upsert("indexed", withIndex ? SqlWork.ROWS : SqlWork.ROWS / 4);
    execute(
        IntStream.range(0, SqlWork.PRODUCTS)
            .mapToObj(id -> "UPSERT INTO product VALUES (%d, 'kind %d')".formatted(id, id % 20))
            .toArray(String[]::new));
    return upsert("sale", SqlWork.ROWS);
  }

  /** Fills TAGGED from SALE. */
  void loadTagged() throws SQLException {
    execute(
        "CREATE TABLE tagged (state VARCHAR NOT NULL, id INTEGER NOT NULL, tags INTEGER[], code"
            + " VARCHAR CONSTRAINT pk PRIMARY KEY (state, id)) MULTI_TENANT = true,"
            + " UPDATE_CACHE_FREQUENCY = 900000",
        "CREATE INDEX by_upper ON tagged (UPPER(code))");
    execute(
        IntStream.range(0, SqlWork.TAGGED_SHOPS)
            .mapToObj(
                shop ->
                    "UPSERT INTO tagged SELECT state, shop * 1000 + id, ARRAY[product, units, id],"
                        + " code FROM sale WHERE shop = "
                        + shop)
            .toArray(String[]::new));
  }

  private Sample upsert(String table, int rows) throws Exception {
    AtomicInteger next = new AtomicInteger();
    return withStatements(
        SqlWork.UPSERT,
        SqlWork.UPSERT.sql.replace("sale", table),
        statement -> {
          int first = next.getAndAdd(BATCH_ROWS);
          return first < rows ? commitBatch(statement, first) : 0;
        });
  }

  static int commitBatch(PreparedStatement upsert, int firstRow) throws SQLException {
    for (int row = firstRow; row < firstRow + BATCH_ROWS; row++) {
      SqlWork.UPSERT.bind(upsert, row);
      upsert.addBatch();
    }
    upsert.executeBatch();
    upsert.getConnection().commit();
    return BATCH_ROWS;
  }

  Sample measure(SqlWork work) throws Exception {
    return withStatements(
        work,
        work.sql,
        statement -> {
          Meter.check(
              !answer(work, statement, ThreadLocalRandom.current().nextInt(SqlWork.ROWS)).isEmpty(),
              work.title + " found no row");
          return 1;
        });
  }

  /** Returns the rows of some queries, the same on every server. */
  List<String> answers(SqlWork work) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = connect(work);
        PreparedStatement statement = connection.prepareStatement(work.sql)) {
      for (int i = 0; i < (work.sql.contains("?") ? COMPARED_QUERIES : 1); i++) {
        answer(work, statement, i * 9973).stream()
            .map(
                value ->
                    value instanceof Number
                        ? new BigDecimal(value.toString()).stripTrailingZeros().toPlainString()
                        : value.toString())
            .forEach(rows::add);
      }
    }
    return rows;
  }

  private static List<Object> answer(SqlWork work, PreparedStatement statement, int row)
      throws SQLException {
    work.bind(statement, row);
    List<Object> values = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery()) {
      int width = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int column = 1; column <= width; column++) {
          values.add(rows.getObject(column));
        }
      }
    }
    return values;
  }

  /** Each thread has a connection to itself while it runs. */
  private Sample withStatements(SqlWork work, String sql, ClientPool.Use<PreparedStatement> use)
      throws Exception {
    int threads = work.threads;
    List<PreparedStatement> statements = new ArrayList<>();
    while (statements.size() < threads) {
      statements.add(connect(work).prepareStatement(sql));
    }
    Meter.Step step = new ClientPool<>(threads, statements::get).step(use);
    Sample sample =
        work != SqlWork.UPSERT
            ? meter.warmUpAndMeasure(threads, step)
            : meter.measure(threads, () -> step);
    for (PreparedStatement statement : statements) {
      statement.getConnection().close();
    }
    return sample;
  }
}
